package tool

import "retryx/internal/classify"

var aws = Tool{
	Names:       "aws",
	Subcommands: "cloudformation cloudfront dynamodb ec2 ecr ecs eks iam lambda s3 s3api secretsmanager sqs ssm sts",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Fair, Exits: []int{252}},
		{Class: classify.Auth, Code: "CLOUD.CREDENTIALS", Weight: classify.Weak, Exits: []int{253}},
	}},
}
