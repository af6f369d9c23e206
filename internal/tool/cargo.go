package tool

var cargo = Tool{Names: "cargo", Subcommands: "add build check clippy fetch install publish run test update"}
