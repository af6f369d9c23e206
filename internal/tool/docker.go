package tool

var docker = Tool{Names: "docker podman buildah skopeo", Subcommands: "build buildx compose copy exec inspect login manifest pull push run"}
