package tool

import "retryx/internal/classify"

var aws = Tool{
	Names: "aws",
	ValueFlags: "--ca-bundle --cli-binary-format --cli-connect-timeout --cli-read-timeout --color --endpoint-url --output " +
		"--profile --query --region",
	Actions: []Action{
		{Kind: NoStep, Commands: "**", With: "--cli-auto-prompt --follow"},
		{Kind: NoStep, Commands: "** help, configure|history|login|logout, sso login|logout, s3 cp ** -, logs start-live-tail, " +
			"ssm start-session, ecs execute-command, ec2-instance-connect ssh|open-tunnel, emr ssh|sock*, * wizard, codecommit credential-helper"},
		{Kind: HarmlessStep, Commands: "* describe*|list*|get-*|head-*|batch-get-*|search*|query|scan|wait, s3 cp|sync|ls|rm, " +
			"s3api put-object, sts assume-role*, eks update-kubeconfig, logs tail|filter-log-events"},
		{Kind: UnsureStep, Commands: "* *"},
	},
	Subcommands: "cloudformation cloudfront dynamodb ec2 ecr ecs eks iam lambda s3 s3api secretsmanager sqs ssm sts",
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.InvalidRequest, Code: classify.CodeUsage, Weight: classify.Fair, Exits: []int{252}},
		{Class: classify.Auth, Code: "CLOUD.CREDENTIALS", Weight: classify.Weak, Exits: []int{253}},
	}},
}
