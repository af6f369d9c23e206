package tool

var docker = Tool{
	Names: "docker podman buildah skopeo docker-compose",
	ValueFlags: "-c -f -H -l -p --ansi --config --connection --context --env-file --file --host --log-level --override-arch " +
		"--override-os --parallel --profile --progress --project-directory --project-name --root --runroot --storage-driver " +
		"--tlscacert --tlscert --tlskey --url",
	Subcommands: "build buildx compose copy exec inspect login manifest pull push run",
	Actions: []Action{{Kind: HarmlessStep, Commands: "pull|push|login|search|list-tags|sync, image|compose pull|push, " +
		"manifest inspect|push, buildx imagetools create|inspect, copy|inspect ** docker://*"}},
}
