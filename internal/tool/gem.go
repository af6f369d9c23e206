package tool

var (
	gem   = Tool{Names: "gem bundle composer dotnet", Subcommands: "build exec install publish push require restore test update"}
	nuget = Tool{Names: "nuget", Secrets: SecretFlags{Flags: "-k"}}
)
