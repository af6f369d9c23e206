package tool

// pythonSubcommands are those of Python's package managers.
const pythonSubcommands = "add create download install lock pip publish run sync update wheel"

var pip = Tool{
	Names: "pip pip3",
	ValueFlags: "--cache-dir --cert --client-cert --exists-action --keyring-provider --log --proxy --python --retries " +
		"--timeout --trusted-host --use-deprecated --use-feature",
	Subcommands: pythonSubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: "install|download|wheel|index|lock"}},
}

var pipx = Tool{
	Names:       "pipx",
	Subcommands: pythonSubcommands,
	Actions:     []Action{{Kind: HarmlessStep, Commands: "install*|reinstall*|upgrade*|inject"}},
}

var twine = Tool{
	Names:   "twine",
	Secrets: SecretFlags{Flags: "-p"},
	Actions: []Action{{Kind: HarmlessStep, Commands: "upload"}},
}
