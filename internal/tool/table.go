package tool

// table holds every tool. It is static data, so it costs nothing at start-up.
var table = []*Tool{
	&git,
	&curl,
	&wget,
	&ssh, &sftp, &scp, &rsync, &sshpass,
	&acpxTool,
	&gemini,
	&ollama,
	&otherAgents,
	&npm, &pnpm, &bun,
	&pip, &twine,
	&golang,
	&cargo,
	&gem, &nuget,
	&apt,
	&docker,
	&kubectl,
	&helm,
	&terraform,
	&gh, &glab,
	&aws, &gcloud, &gsutil, &az,
	&mysql, &mongo, &redis, &sqlcmd,
	&httpie, &ldap, &archivers, &sevenZip, &ipmitool,
	&checkers,
	&env, &nice, &ionice, &nohup, &builtin, &timed, &stdbuf, &timeout, &flock, &doas, &sudo, &npx,
}
