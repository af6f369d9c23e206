package tool

var dotnet = Tool{
	Names:       "dotnet",
	Subcommands: librarySubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: "restore, nuget push, tool|workload install|restore|update, add ** package, package add"}},
}

var nuget = Tool{
	Names:   "nuget",
	Secrets: SecretFlags{Flags: "-k"},
	Actions: []Action{{Kind: HarmlessStep, Commands: "restore|install|update|push"}},
}
