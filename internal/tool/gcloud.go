package tool

var gcloud = Tool{
	Names:       "gcloud",
	Subcommands: "app artifacts auth builds compute container functions run sql storage",
}

var gsutil = Tool{Names: "gsutil"}
