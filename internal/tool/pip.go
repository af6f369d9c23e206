package tool

var (
	pip   = Tool{Names: "pip pip3 pipx uv poetry conda mamba micromamba", Subcommands: "add create download install lock pip publish run sync update wheel"}
	twine = Tool{Names: "twine", Secrets: SecretFlags{Flags: "-p"}}
)
