package classify

// gitStatusPhrases outweigh the broken connection that follows a refused upload.
var gitStatusPhrases = phrases{"rpc failed http #", "rpc failed result * http code #"}

// gitRules cover git's transport and the servers behind it.
var gitRules = []rule{
	{Network, "GIT.DISCONNECTED", effect, phrases{
		"remote end hung up", "early eof", "unexpected disconnect", "bytes of body are still expected",
		"bytes of length header were received", "expected flush after ref listing", "expected 'packfile'",
		"expected 'acknowledgments'", "expected response end packet", "error reading section header",
		"unexpected end of command stream", "error in sideband demultiplexer", "premature end of pack file",
		"bad pack header", "pack is truncated", "expected ack/nak", "inflate returned", "pack has bad object",
		"pack is corrupted", "cannot obtain needed object",
	}},
	// The lasting causes of these have rules of their own; the passing ones are endless.
	{Network, "GIT.DISCONNECTED", hint, phrases{
		"rpc failed", "fatal unable to access", "invalid index-pack output", "index-pack failed",
		"from promisor remote",
	}},
	{Network, "GIT.DISCONNECTED", cause, phrases{
		"remote fatal early eof", "expected oid * bytes written", "remote fatal the remote end hung up",
	}},
	{ServerError, "GIT.SERVER.FAULT", root, phrases{
		"fatal error in commit_refs", "remote * internal server error", "remote * bad gateway",
		"remote * service unavailable", "remote * gateway timeout", "remote * under maintenance",
		"remote * for maintenance", "communication breakdown with bitbucket", "remote * temporarily unavailable",
		"api is not accessible", "error in gerrit backend", "error in hook", "internal server connection error",
		"remote failed to report status", "internal api unreachable", "internal api error", "gitlab is not responding",
		"gitlab is currently unable to handle this request", "failed to authorize your git request",
		"git server, gitaly, is not available", "gitaly is unavailable", "repository is temporarily",
		"storage is temporarily", "temporarily read-only", "remote error internal error", "remote internal error",
		"remote rejected * internal error", "unexpected system error", "tf10216", "tf246017", "tf400898", "tf400733",
		"bitbucket is currently", "unable to fulfill your request", "remote rpc error code unavailable",
		"something went wrong during processing", "no replicas available", "gitea internal error",
		"gogs internal error", "remote rejected * service unavailable",
	}},
	{ServerError, "GIT.SERVER.FAULT", cause, phrases{
		"remote rejected * failure error failed to push", "remote rejected * failed error failed to push",
		"pack-objects died of signal", "upload-pack died of signal", "lfs server error", "try again in * hook declined",
		"remote * try again later * hook declined", "fatal error server error",
		"remote unpack failed eof before pack header", "remote rejected * try again later",
		"remote rejected * please retry", "fatal remote error * try again later", "fatal remote error * temporarily",
		"fatal remote error * try your request again", "under heavy load",
		"internal error * could not read from remote", "internal failure * could not read from remote",
		"try again * could not read from remote", "LFS: Action * expired",
	}},
	{Timeout, "GIT.SERVER.TIMEOUT", root, phrases{
		"remote rejected * due to timeout", "remote rejected * timed out", "push operation timed out",
		"remote * deadline exceeded",
	}},
	{Contention, "GIT.LOCK", root, phrases{
		"another git process seems to be running", ".lock': File exists", "could not lock config file * file exists",
		"cannot lock ref * file exists", "unable to create * file exists", "gc is already running",
		"shallow file has changed since we read it", "lock_failure", "lock failure", "cannot lock references",
		"unlink of file * failed",
	}},
	{Contention, "GIT.LOCK", cause, phrases{"failed to lock", "index.lock * another process"}},
	{Contention, "GIT.FETCH.REF_RACE", cause, phrases{
		"is at * but expected", "fetching ref * incorrect old value provided", "cannot rebase onto multiple branches",
		"cannot lock ref * reference already exists",
	}},
	{Rejected, "GIT.PUSH.NON_FAST_FORWARD", root, phrases{
		"fetch first", "rejected * non-fast-forward", "rejected * non-fast forward", "denying non-fast-forward",
		"remote error cannot lock ref * but expected", "remote error ref * but expected",
		"remote rejected * but expected", "remote rejected * incorrect old value provided",
		"remote rejected * reference already exists", "remote error cannot lock ref * reference already exists",
		"tf401028", "has already been updated by another client",
	}},
	{Rejected, "GIT.PUSH.STALE_LEASE", cause, phrases{"stale info", "remote ref updated since checkout"}},
	{Rejected, "GIT.TAG_EXISTS", cause, phrases{"would clobber existing tag", "rejected * already exists"}},
	{Rejected, "GIT.REF_CONFLICT", root, phrases{
		"exists; cannot create", "name conflicts with", "refname conflict", "there is a non-empty directory",
		"there are still refs under",
	}},
	{Rejected, "GIT.PUSH.PROTECTED", root, phrases{
		"gh006", "gh013", "gh009", "gh007", "protected branch hook declined", "protected branch * declined",
		"protected branches * declined", "protected tag * declined", "error: GH00*", "tf402455",
		"repository rule violations", "push cannot contain secrets", "push declined", "prohibited by gerrit",
		"can only be modified through pull requests", "deny updating a hidden ref",
		"refusing to update checked out branch", "branch is currently checked out", "current branch prohibited",
		"refusing to delete the current branch", "deletion prohibited", "missing change-id", "no new changes",
		"shallow update not allowed", "funny refname", "repository was archived", "repository is archived",
		"archived project", "read-only mirror", "lfs is disabled", "lfs is not supported", "cannot update locked files",
	}},
	// GitHub gives these the same "(failed)" as its own faults.
	{Local, "GIT.CORRUPT", root, phrases{
		"did not receive expected object", "fatal error in object", "fsck error in packed object",
		"unresolved deltas left",
	}},
	{Rejected, "GIT.PUSH.TOO_LARGE", reason, phrases{
		"gh001", "pack exceeds maximum allowed size", "exceeds github's file size limit of", "large files detected",
		"exceeds the maximum file size", "vs403500", "tf402462", "object too large", "push size exceeds",
	}},
	{Rejected, codeHookDeclined, cause, phrases{"hook declined", "hook exited with", "script failed code"}},
	{Rejected, "GIT.PUSH.REJECTED", symptom, phrases{
		"remote rejected", "^rejected", "updates were rejected", "fatal remote error",
	}},
	{Auth, "GIT.AUTH", cause, phrases{
		"could not read username", "could not read password", "terminal prompts disabled", "permission to * denied",
		"invalid username or password", "invalid username or token", "support for password authentication was removed",
		"http basic access denied", "saml sso", "saml enforcement", "write access to repository not granted",
		"you are not allowed to", "marked as read only", "deploy key does not have write access", "tf401027",
		"tf400813", "refusing to allow * workflow", "ip allow list", "account is suspended", "account has been blocked",
		"repository access denied", "credentials for * not found", "access denied or repository not exported",
		"lack one or more required privilege", "app passwords are deprecated", "service not enabled", "epolicykeyage",
		"you can't push to", "account is disabled", "access to this repository has been disabled", "denied by fallthru",
		"key with sha-1", "sec_e_no_credentials", "ssh key has expired", "ssh key audit", "accept the terms of service",
		"must verify your email", "blocked intentionally", "user interactivity has been disabled",
		"unable to get password from user", "batch response authorization error", "captcha required",
		"account has been locked", "two-factor authentication is required",
	}},
	{NotFound, "GIT.REPOSITORY_NOT_FOUND", cause, phrases{
		"repository not found", "fatal repository * not found", "fatal repository * does not exist", "tf401019",
		"does not appear to be a git repository", "project you were looking for could not be found", "no such remote",
		"requested repository does not exist", "is this a git repository", "project not found",
		"repository is disabled", "error repository * is disabled",
	}},
	{NotFound, "GIT.REF_NOT_FOUND", cause, phrases{
		"couldn't find remote ref", "remote branch * not found", "src refspec * does not match", "unknown revision",
		"not our ref", "unadvertised object", "did not match any", "remote ref does not exist", "bad revision",
		"not a valid object name", "invalid reference", "reference is not a tree", "not something we can merge",
		"no such ref was fetched", "needed a single revision", "no names found", "invalid upstream",
		"object does not exist on the server", "missing or corrupt local objects", "gh008", "lfs objects are missing",
		"no url found for submodule", "no candidates for merging", "no candidates for rebasing", "invalid object name",
		"no submodule mapping found",
	}},
	{InvalidRequest, "GIT.USAGE", cause, phrases{
		"has no upstream branch", "no tracking information", "no configured push destination", "is not a git command",
		"unable to find remote helper", "invalid refspec", "not currently on a branch", "not a full refname",
		"need to specify how to reconcile", "is not a valid branch name", "is outside repository", "no merge to abort",
		"paths are ignored by one of your", "upstream branch of your current branch",
		"dumb http transport does not support", "fatal transport * not allowed", "fatal protocol * is not supported",
		"receiving end does not support", "server does not support shallow",
	}},
	{Rejected, "GIT.MERGE.CONFLICT", conclusive, phrases{
		"^CONFLICT (", "automatic merge failed", "error could not apply",
	}},
	{Rejected, "GIT.MERGE.REFUSED", cause, phrases{
		"not possible to fast-forward", "refusing to merge unrelated histories", "patch does not apply", "patch failed",
	}},
	{Local, "GIT.WORK_TREE", cause, phrases{
		"would be overwritten by", "you have unstaged changes", "contains uncommitted changes", "unmerged files",
		"have not concluded your merge", "resolve your current index first", "nothing to commit",
		"no changes added to commit", "nothing added to commit", "is not an empty directory", "not a git repository",
		"must be run in a work tree", "there is already a rebase-merge directory", "refusing to fetch into",
		"a branch named * already exists", "error invalid path", "working directory not clean", "unclean working tree",
		"not yet committed into git", "cannot do a partial commit", "no rebase in progress",
		"does not have any commits yet",
	}},
	{Local, "GIT.CONFIG", cause, phrases{
		"dubious ownership", "unsafe repository", "please tell me who you are", "unable to auto-detect email",
		"empty ident name", "bad config line", "gpg failed to sign", "git-lfs was not found", "git-lfs: not found",
	}},
	{Local, "GIT.CORRUPT", cause, phrases{
		"loose object * is corrupt", "object file * is empty", "index file corrupt", "fatal bad object",
		"reference broken", "fsck error", "did not send all necessary objects", "remote fatal unable to read",
		"failed to traverse parents",
	}},
}
