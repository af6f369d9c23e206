package tool

var dnf = Tool{
	Names:       "dnf dnf5 microdnf yum",
	ValueFlags:  "-c -d -e -R -x --config --disablerepo --enablerepo --exclude --installroot --releasever --repo --setopt",
	Subcommands: systemSubcommands,
	Actions: []Action{
		{Kind: HarmlessStep, Commands: "check-update|check-upgrade", Answer: 100},
		{Kind: HarmlessStep, Commands: "install|reinstall|update|upgrade|downgrade|distro-sync|makecache|download|builddep|groupinstall, " +
			"group|module install"},
	},
}
