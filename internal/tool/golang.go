package tool

var golang = Tool{Names: "go", Subcommands: "build generate get install list mod run test vet"}
