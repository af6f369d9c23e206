package tool

import (
	"retryx/internal/classify"
	"retryx/internal/policy"
)

var wget = Tool{
	Names: "wget wget2",
	ValueFlags: "-a -A -B -D -e -i -I -l -n -o -O -P -Q -R -t -T -U -w -X --accept --append-output --base " +
		"--body-data --body-file --ca-certificate --certificate --config --directory-prefix --domains --execute " +
		"--ftp-password --header --http-password --http-user --input-file --limit-rate --load-cookies " +
		"--output-document --output-file --password --post-data --post-file --private-key --proxy-password " +
		"--proxy-user --referer --reject --save-cookies --timeout --tries --user --user-agent --wait " +
		"--connect-timeout --dns-timeout --read-timeout --waitretry --method --quota --level --progress",
	Profile: classify.Profile{Exits: classify.WgetExits, ErrorBodyExit: 8},
	Target:  func(c Call) policy.TargetName { return ofDownload(c.Scan().Operands) },
}
