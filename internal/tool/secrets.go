package tool

// Of these programs retryx knows only which flags take a secret.
var (
	mysqlTools = Tool{Names: "mysqldump mysqladmin mysqlimport mysqlcheck mariadb-dump", Secrets: SecretFlags{Flags: "-p", AttachedOnly: true}}
	mongo      = Tool{Names: "mongo mongosh mongodump mongorestore", Secrets: SecretFlags{Flags: "-p"}}
	redis      = Tool{Names: "redis-cli valkey-cli", Secrets: SecretFlags{Flags: "-a"}}
	sqlcmd     = Tool{Names: "sqlcmd bcp", Secrets: SecretFlags{Flags: "-P"}}
	httpie     = Tool{Names: "http https xh", Secrets: SecretFlags{Flags: "-a"}}
	ldap       = Tool{Names: "ldapsearch ldapadd ldapmodify", Secrets: SecretFlags{Flags: "-w"}}
	archivers  = Tool{Names: "zip unzip", Secrets: SecretFlags{Flags: "-P"}}
	sevenZip   = Tool{Names: "7z", Secrets: SecretFlags{Flags: "-p", AttachedOnly: true}}
	ipmitool   = Tool{Names: "ipmitool", Secrets: SecretFlags{Flags: "-P"}}
)
