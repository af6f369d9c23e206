package tool

import "retryx/internal/classify"

var gcloud = Tool{
	Names:       "gcloud",
	Subcommands: "app artifacts auth builds compute container functions run sql storage",
	Profile:     classify.Profile{IsClient: true},
}

var gsutil = Tool{Names: "gsutil", Profile: classify.Profile{IsClient: true}}
