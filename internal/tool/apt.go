package tool

var apt = Tool{Names: "apt apt-get apk dnf yum brew", Subcommands: "add dist-upgrade download fetch install update upgrade"}
