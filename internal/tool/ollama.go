package tool

var ollama = Tool{
	Names:       "ollama",
	Subcommands: "create pull push run",
	Target:      ownName,
}
