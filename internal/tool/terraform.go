package tool

var terraform = Tool{Names: "terraform tofu", Subcommands: "apply destroy import init plan refresh"}
