package classify

// gitRemoteRules cover git's transport and the servers behind it.
var gitRemoteRules = []rule{
	{Network, "GIT.DISCONNECTED", effect, phrases{
		"remote end hung up", "early eof", "unexpected disconnect", "bytes of body still expected",
		"bytes of length header received", "expected flush after ref listing", "expected 'packfile'",
		"expected 'acknowledgments'", "expected response end packet", "error reading section header",
		"unexpected end of command stream", "error in sideband demultiplexer", "bad pack header",
		"premature end of pack file", "pack truncated|corrupted", "expected ack/nak", "inflate returned",
		"pack bad object", "cannot obtain needed object",
	}, examples{"fatal: early EOF"}, nearMisses{"Host key verification failed.\nfatal: the remote end hung up"}},
	// The lasting causes of these have rules of their own; the passing ones are endless.
	{Network, "GIT.DISCONNECTED", hint, phrases{
		"rpc failed", "fatal cannot access", "invalid index-pack output", "index-pack failed", "from promisor remote",
	}, examples{"fatal: unable to access 'a': odd"}, nearMisses{"fatal: unable to access 'a': Forbidden"}},
	{Network, "GIT.DISCONNECTED", cause, phrases{
		"remote fatal early eof", "expected oid * bytes written", "remote fatal remote end hung up",
	}, examples{"remote: fatal: early EOF\n ! [remote rejected] a -> a (unpacker error)"}, nearMisses{"remote: done"}},
	{ServerError, "GIT.SERVER.FAULT", root, phrases{
		"fatal error in commit_refs", "remote * internal server error", "remote * bad gateway",
		"remote * service|temporarily unavailable", "remote * gateway timeout", "remote * under|for maintenance",
		"communication breakdown with bitbucket", "api not accessible", "error in gerrit backend", "error in hook",
		"internal server connection error", "remote cannot report status", "internal api unreachable|error",
		"GitLab is not responding", "GitLab is currently unable to handle", "cannot authorize git request",
		"gitaly ~ unavailable|available", "repository|storage temporarily", "temporarily read-only",
		"remote|gitea|gogs ~ internal error", "remote rejected * internal error", "unexpected system error",
		"tf 10216|246017|400898|400733", "bitbucket currently", "cannot fulfill request",
		"remote rpc error code unavailable", "remote ~ symbol lookup error", "something went wrong during processing", "no replicas available",
	}, examples{
		"remote: GitLab: internal API unreachable\n ! [remote rejected] a -> a (pre-receive hook declined)",
	}, nearMisses{"remote: no ticket in 'Survive a bad gateway'\n ! [remote rejected] a -> a (pre-receive hook declined)"}},
	{ServerError, "GIT.SERVER.FAULT", cause, phrases{
		"remote rejected * failure|failed error cannot push", "pack-objects|upload-pack died of signal",
		"lfs|error server error", "try again ~ later|in * hook declined", "remote unpack failed eof before pack header",
		"remote rejected * try again later", "remote rejected * please retry", "fatal remote error * try ~ again",
		"fatal remote error * temporarily", "under heavy load", "internal error|failure * cannot read from remote",
		"try again * cannot read from remote", "LFS: Action * expired",
	}, examples{
		" ! [remote rejected] a -> a (failure)\nerror: failed to push some refs",
	}, nearMisses{" ! [remote rejected] a -> a (no)\nerror: failed to push some refs"}},
	{Timeout, "GIT.SERVER.TIMEOUT", root, phrases{
		"remote rejected * due to timeout", "remote rejected * timed out", "push operation timed out",
		"^remote * deadline exceeded",
	}, examples{" ! [remote rejected] a -> a (could not check due to timeout)"}, nearMisses{"operation timed out"}},
	{Contention, "GIT.LOCK", root, phrases{
		"another git process seems to running", "cannot lock|create * file exists error",
		"cannot lock config|ref * file exists", "Unable to create ' * ': File exists", "gc already running",
		"shallow file changed since we read it", "lock_failure", "lock failure", "cannot lock references",
		"unlink of file * failed",
	}, examples{"Another git process seems to be running"}, nearMisses{"git is running"}},
	{Contention, "GIT.LOCK", cause, phrases{
		"failed to lock", "index.lock * another process",
	}, examples{" ! [remote rejected] a -> a (failed to lock)"}, nearMisses{"locked a"}},
	{Contention, "GIT.FETCH.REF_RACE", cause, phrases{
		"ref * at * but expected", "fetching ref * incorrect old value provided", "cannot rebase onto multiple branches",
		"cannot lock ref * reference already exists",
	}, examples{
		"error: cannot lock ref 'refs/remotes/a': is at 1a but expected 2b",
	}, nearMisses{"the cursor is at 1 but expected 2"}},
	{Rejected, "GIT.PUSH.NON_FAST_FORWARD", root, phrases{
		"fetch first", "rejected * non-fast-forward", "rejected * non-fast forward", "denying non-fast-forward",
		"remote error ~ ref * but expected", "remote rejected * but expected",
		"remote rejected * incorrect old value provided", "remote rejected * reference already exists",
		"remote error cannot lock ref * reference already exists", "tf 401028", "already updated by another client",
	}, examples{
		" ! [rejected] a -> a (fetch first)", " ! [rejected] a -> a (non-fast-forward)",
		"remote: error: cannot lock ref 'refs/heads/a': is at 1a but expected 2b\n ! [remote rejected] a -> a (failed)",
		" ! [remote rejected] a -> a (cannot lock ref 'refs/heads/a': is at 1a but expected 2b)",
		" ! [remote rejected] a -> a (incorrect old value provided)", " ! [remote rejected] a -> a (TF401028: try again)",
	}, nearMisses{" ! [rejected] a -> a (stale info)"}},
	{Rejected, "GIT.PUSH.STALE_LEASE", cause, phrases{
		"stale info", "remote ref updated since checkout",
	}, examples{" ! [rejected] a -> a (stale info)"}, nearMisses{"pruned stale branches"}},
	{Rejected, "GIT.TAG_EXISTS", cause, phrases{
		"would clobber existing tag", "[rejected] * already exists",
	}, examples{" ! [rejected] v1 -> v1 (already exists)"}, nearMisses{"the file already exists"}},
	{Rejected, "GIT.REF_CONFLICT", root, phrases{
		"exists; cannot create", "name conflicts with", "refname conflict", "there non-empty directory",
		"there still refs under",
	}, examples{"cannot lock ref 'a/b': 'a' exists; cannot create 'a/b'"}, nearMisses{"cannot create a"}},
	{Rejected, "GIT.PUSH.PROTECTED", root, phrases{
		"error gh #", "protected branch|branches|tag * declined", "tf 402455", "repository rule violations",
		"push cannot contain secrets", "push declined", "prohibited by gerrit", "only modified through pull requests",
		"deny updating hidden ref", "refusing to update checked out branch", "branch currently checked out",
		"branch|deletion prohibited", "refusing to delete current branch", "missing change-id", "no new changes",
		"shallow update not allowed", "funny refname", "repository archived", "archived project", "read-only mirror",
		"lfs disabled", "lfs not supported", "cannot update locked files",
	}, examples{
		"remote: error: GH006: no\n ! [remote rejected] a -> a (pre-receive hook declined)",
	}, nearMisses{"remote: error: GH001: no"}},
	// GitHub gives these the same "(failed)" as its own faults.
	{Local, "GIT.CORRUPT", root, phrases{
		"not receive expected object", "fatal error in object", "fsck error in packed object", "unresolved deltas left",
	}, examples{
		"remote: fatal: did not receive expected object 1a\n ! [remote rejected] a -> a (failed)\nerror: failed to push",
	}, nearMisses{"Resolving deltas: 100%"}},
	{Rejected, "GIT.PUSH.TOO_LARGE", reason, phrases{
		"gh 001", "pack exceeds maximum allowed size", "exceeds ~ file size limit of", "large files detected",
		"exceeds maximum file size", "vs 403500", "tf 402462", "object too large", "push size exceeds",
	}, examples{"remote: fatal: pack exceeds maximum allowed size\nconnection reset"}, nearMisses{"packed 3 objects"}},
	{Rejected, codeHookDeclined, cause, phrases{
		"hook declined", "hook exited with", "script failed code",
	}, examples{" ! [remote rejected] a -> a (pre-receive hook declined)"}, nearMisses{"running the hook"}},
	{Rejected, "GIT.PUSH.REJECTED", symptom, phrases{
		"remote rejected", "^rejected", "updates rejected", "fatal remote error",
	}, examples{" ! [remote rejected] a -> a (no)"}, nearMisses{" ! [remote rejected] a -> a (busy)"}},
	{Auth, "GIT.AUTH", cause, phrases{
		"cannot read username|password", "terminal prompts disabled", "permission to * denied",
		"invalid username or password|token", "password authentication removed", "http basic access denied",
		"saml sso|enforcement", "access to repository not granted", "you not allowed to", "marked as read only",
		"deploy key not write access", "tf 401027|400813", "refusing to allow * workflow", "ip allow list",
		"account suspended|blocked|disabled|locked", "repository access denied", "credentials for * not found",
		"access denied or repository not exported", "lack one or more required privilege", "app passwords deprecated",
		"service not enabled", "epolicykeyage", "you cannot push to", "access to repository disabled",
		"denied by fallthru", "key with sha-1", "SEC_E_NO_CREDENTIALS", "ssh key expired|audit",
		"accept terms of service", "must verify email", "blocked intentionally", "user interactivity disabled",
		"cannot get password from user", "batch response authorization error", "captcha required",
		"two-factor authentication required",
	}, examples{"ERROR: acme has enforced SAML SSO\nfatal: the remote end hung up"}, nearMisses{"Username for 'a':"}},
	{NotFound, "GIT.REPOSITORY_NOT_FOUND", cause, phrases{
		"repository|project not found", "fatal repository * not found|exist", "tf 401019", "not appear to git repository",
		"project you looking for cannot found", "no such remote", "requested repository not exist",
		"repository ~ disabled",
	}, examples{"fatal: repository 'a' not found"}, nearMisses{"found the repository"}},
	{NotFound, "GIT.REF_NOT_FOUND", cause, phrases{
		"cannot find remote ref", "remote branch * not found", "src refspec * not match", "unknown|bad revision",
		"not our ref", "unadvertised object", "not match any", "remote ref not exist", "not valid object name",
		"fatal invalid reference|upstream|object", "reference not tree", "not something we can merge",
		"no such ref fetched", "needed single revision", "no names found", "object not exist on server",
		"missing or corrupt local objects", "lfs objects missing", "no url found for submodule",
		"no candidates for merging|rebasing", "no submodule mapping found",
	}, examples{"fatal: couldn't find remote ref a"}, nearMisses{"found the remote ref", "fatal: early EOF\nunknown revision 1a"}},
}

// gitLocalRules cover what git refuses by itself.
var gitLocalRules = []rule{
	{InvalidRequest, "GIT.USAGE", cause, phrases{
		"no upstream branch", "no tracking information", "no configured push destination", "not git command",
		"cannot find remote helper", "invalid refspec", "not currently on branch", "not full refname",
		"need to specify how to reconcile", "not valid branch name", "outside repository", "no merge to abort",
		"paths ignored by one of", "upstream branch of current branch", "dumb http transport not support",
		"fatal transport|protocol * not allowed|supported", "receiving end not support", "server not support shallow",
	}, examples{"fatal: The current branch a has no upstream branch."}, nearMisses{"set the upstream branch"}},
	{Rejected, "GIT.MERGE.CONFLICT", conclusive, phrases{
		"^CONFLICT (", "automatic merge failed", "error: could not apply",
	}, examples{
		"CONFLICT (content): in a\nerror: could not apply 1a... fix rate limited",
	}, nearMisses{"Conflict: it is locked"}},
	{Rejected, "GIT.MERGE.REFUSED", cause, phrases{
		"not possible to fast-forward", "refusing to merge unrelated histories", "patch not apply", "patch failed",
	}, examples{"fatal: Not possible to fast-forward, aborting."}, nearMisses{"Fast-forward"}},
	{Local, "GIT.WORK_TREE", cause, phrases{
		"would overwritten by", "you unstaged changes", "contains uncommitted changes", "unmerged files",
		"not concluded merge", "resolve current index first", "nothing ~ to commit", "no changes added to commit",
		"not empty directory", "not git repository", "must run in work tree", "already rebase-merge directory",
		"refusing to fetch into", "branch named * already exists", "error invalid path", "working directory not clean",
		"unclean working tree", "not yet committed into git", "dirty state", "cannot partial commit",
		"no rebase in progress", "not any commits yet",
	}, examples{"fatal: not a git repository"}, nearMisses{"connection reset\nfatal: not a git repository"}},
	{Local, "GIT.CONFIG", cause, phrases{
		"dubious ownership", "unsafe repository", "please tell me who you", "cannot auto-detect email",
		"empty ident name", "bad config line", "gpg cannot sign", "git-lfs not found",
	}, examples{"fatal: detected dubious ownership"}, nearMisses{"changed the ownership"}},
	{Local, "GIT.CORRUPT", cause, phrases{
		"loose object * corrupt", "object file * empty", "index file corrupt", "fatal bad object", "reference broken",
		"fsck error", "not send all necessary objects", "remote fatal cannot read", "cannot traverse parents",
	}, examples{"fatal: bad object HEAD"}, nearMisses{"Counting objects"}},
}
