package classify

// registryRules hold what goes wrong between a package manager and its registry.
var registryRules = []rule{
	{NotFound, "PACKAGE.NOT_FOUND", cause, phrases{
		"no installation candidate", "version * not found", "no match for argument", "cannot find match",
		"no available formula|cask", "package|gem|formula not found", "cannot find gem|package|artifact",
		"cannot find valid gem", "nu 1101|1102|1103", "etarget|notarget|enoversions", "no matching version|package",
		"no version matching", "cannot find any versions|matches", "no candidates found", "not in ~ registry",
		"not found in package registry", "from versions", "there no version of", "cannot find matching version",
		"cannot find * in registry", "no required module provides", "not contain package", "not in std|goroot",
		"no go-import meta tags", "failure to find", "searched in following locations",
		"not found in any of following sources", "no versions available for", "cannot find * required by",
		"no crate named", "not provide attribute", "target not found", "no urls in mirrorlist",
	}, examples{
		"WARN ECONNRESET. Will retry\nERR_PNPM_NO_MATCHING_VERSION",
		"WARNING: connection reset\nERROR: no a==9 (from versions: 1.0)",
	}, nearMisses{"read timed out\nCould not find artifact a"}},
	// These also end a run that could not reach the index.
	{NotFound, "PACKAGE.NOT_FOUND", hint, phrases{
		"no matching distribution", "cannot find version satisfies", "cannot locate package", "no|not ~ release file",
		"invalid version", "cannot find module providing", "unrecognized import path", "no plugin found for prefix",
	}, examples{
		"E: Unable to locate package a",
	}, nearMisses{"W: Failed to fetch a: connection failed\nE: Unable to locate package a"}},
	{NotFound, "PACKAGE.NOT_FOUND", symptom, phrases{
		"no such package", "cannot select packages",
	}, examples{
		"ERROR: a (no such package)",
	}, nearMisses{"WARNING: fetching a: temporary error (try again later)\nERROR: a (no such package)"}},
	// pip says the same for a missing package as for an index that answered 5xx.
	{ServerError, "PACKAGE.INDEX_EMPTY", hint, phrases{
		"requirement * from versions none",
	}, examples{
		"ERROR: Could not find a version that satisfies the requirement a (from versions: none)\nERROR: No matching distribution found for a",
	}, nearMisses{"ERROR: Could not find a version that satisfies the requirement a==2 (from versions: 1.0)"}},
	{Rejected, "PACKAGE.ALREADY_PUBLISHED", reason, phrases{
		"cannot publish over", "previously|already published", "epublishconflict", "cannot modify pre-existing version",
		"already uploaded", "File already exists", "filename already used", "repushing of gem versions",
		"not allow updating assets", "cannot republished", "already exists on crates.io", "version ~ already exists",
		"feed already contains",
	}, examples{"npm error code E403\nnpm error cannot publish over 1.0.0"}, nearMisses{"published 1.0.0"}},
	{Rejected, "PACKAGE.CHECKSUM", cause, phrases{
		"verifying|migration ~ ~ checksum mismatch", "hash mismatch in|importing", "SHA256 mismatch", "SHA-256 mismatch",
		"not match hashes", "eintegrity", "integrity|integrity-check check failed", "tarball integrity",
		"checksum for * changed between lock files", "computed checksum not match", "dependency verification failed",
		"not match expected checksum", "match any of checksums", "checksum * but wanted", "checksum mismatch * lock|lockfile|go.sum",
	}, examples{"verifying a: checksum mismatch"}, nearMisses{"connection reset\nEINTEGRITY"}},
	// Where no hash on record is named, the likelier cause is a damaged transfer.
	{Network, "NET.TRUNCATED", hint, phrases{
		"checksum|hash|digest|md|md5|sha|sha1|sha256|sha512|shasum|crc|crc32c ~ mismatch|mismatched|differ",
		"checksum|crc|crc32c ~ failed|failure|error",
		"checksum|hash|digest|md|md5|sha1|sha256|sha512|shasum|content-md5 ~ ~ ~ not match", "sha # sum ~ ~ not match", "cannot verify checksum",
		"bad|wrong|invalid|incorrect|mismatched|unexpected checksum|digest|crc|md5", "downloaded ~ ~ invalid|corrupt|corrupted|empty",
		"corrupt|corrupted ~ file|package|data", "file|package|data ~ corrupt|corrupted", "unknown archive", "html instead of",
		"file format not recognized * child returned",
	}, examples{"the MD5 sum of a.zip does not match"}, nearMisses{"hash mismatch in a fixed-output derivation"}},
	{Contention, "PACKAGE.LOCK", root, phrases{
		"E: Could not get lock", "dpkg frontend lock locked", "lock locked by another process", "held by process",
		"holding yum lock", "timeout waiting to lock", "cannot save packument", "process already locked",
	}, examples{
		"E: Could not get lock /var/lib/dpkg/lock", "> Timeout waiting to lock the cache\nBUILD FAILED in 2s",
	}, nearMisses{"E: Could not open lock file - open (13: Permission denied)"}},
	// Maven repeats the first error from its cache, until it is run with -U.
	{Rejected, "PACKAGE.FAILURE_CACHED", reason, phrases{
		"resolution ~ not reattempted",
	}, examples{"resolution will not be reattempted. Original error: Read timed out"}, nearMisses{"Read timed out"}},
	{ServerError, "PACKAGE.MIRROR", cause, phrases{
		"hash sum mismatch", "file unexpected size", "mirror sync in progress", "temporary error try again later",
		"release file for * not valid yet",
	}, examples{"E: Hash Sum mismatch"}, nearMisses{"the hash sum matches"}},
	{ServerError, "PACKAGE.MIRROR", symptom, phrases{
		"no more mirrors to try", "all mirrors tried", "cannot synchronize cache", "failed retrieving file",
		"cannot retrieve metalink|mirrorlist",
	}, examples{"Cannot download a.rpm: All mirrors were tried"}, nearMisses{"Status code: 404\nAll mirrors were tried"}},
	{Auth, "PACKAGE.SIGNATURE", cause, phrases{
		"NO_PUBKEY", "changed * value from", "expkeysig", "repository * not signed",
		"release file for * expired", "signatures invalid", "gpg check failed", "untrusted signature",
		"no matching signatures", "no signatures found", "signature verification failed", "no secret|public key",
		"no signing identity|certificate",
	}, examples{"E: The repository 'a' is not signed."}, nearMisses{"signed the package"}},
	// A Go module proxy answers 404 or 410 for its own trouble upstream too.
	{Timeout, "GO.PROXY_UPSTREAM", reason, phrases{
		"server response * timed out", "server response * deadline exceeded", "server response * i/o timeout",
	}, examples{
		"404 Not Found\n\tserver response: not found: fetch timed out",
	}, nearMisses{"404 Not Found\n\tserver response: not found"}},
	{ServerError, "GO.PROXY_UPSTREAM_DOWN", reason, phrases{
		"server response * temporarily|service unavailable", "server response * connection reset|refused",
		"server response * bad gateway",
	}, examples{
		"410 Gone\n\tserver response: connection reset",
	}, nearMisses{"410 Gone\n\tserver response: unknown revision"}},
}

// projectRules hold what a package manager or a build tool finds wrong with a project.
var projectRules = []rule{
	{Rejected, "PACKAGE.CONFLICT", cause, phrases{
		"eresolve", "cannot resolve dependency tree", "conflicting ~ dependencies|dependency|requests", "peer dep issues",
		"resolution impossible", "no solution found", "version solving failed", "cannot select version",
		"unmet dependencies", "held broken packages", "nothing provides", "unsatisfiable",
		"cannot find compatible versions", "but required as", "trying to overwrite", "no matching variant of",
		"enforcer rules failed", "duplicate class * found in modules", "cannot resolved to installable set",
		"cannot solve for environment", "package downgrade", "cannot satisfy", "dependency|requirement|constraint cannot satisfied",
		"dependency|version conflict detected",
	}, examples{"npm error code ERESOLVE"}, nearMisses{"resolving dependencies"}},
	{InvalidRequest, "PACKAGE.LOCKFILE", cause, phrases{
		"can only install ~ existing|when",
		"lockfile ~ needs|outdated|frozen|modified|created|changes|changed|mismatch|stale",
		"lock file ~ needs|outdated|frozen|stale|inconsistent", "outdated|no|frozen lockfile",
		"lockfile|lock ~ not ~ date|sync|compatible|consistent", "needs to updated but", "missing go.sum entry",
		"updates to go.mod needed", "inconsistent vendoring", "changed significantly since",
		"changed since * lock|lockfile", "frozen|deployment|locked mode", "hashes required", "cannot parse uv.lock",
		"invalid value type * yarn.lock", "not ~ present in lockfile",
	}, examples{
		"error: the lockfile is frozen", "The manifest has changed since its lock was made",
	}, nearMisses{"wrote the lockfile"}},
	{Local, "PACKAGE.PLATFORM", cause, phrases{
		"ebadplatform", "error|err code ebadengine", "unsupported engine|environment|platform|architecture",
		"incompatible with module", "requires different python", "not supported wheel on platform",
		"externally-managed-environment", "requires go * running go", "requires rustc", "no interpreter found",
		"invalid target release", "release version # not supported", "unsupported class file major version",
		"for current platform", "requires java #", "current global version of yarn",
		"build constraints exclude all go files", "requires newer version", "ruby version * but gemfile specified",
		"netsdk #",
	}, examples{"npm error code EBADPLATFORM"}, nearMisses{"npm warn EBADENGINE"}},
	{InvalidRequest, "PACKAGE.PROJECT", cause, phrases{
		"missing|no script", "cannot find package.json|cargo.toml", "cannot determine executable to run",
		"no pkg|importer manifest",
		"einvalidtagname|einvalidpackagename|eunsupportedprotocol|eprivate|enoworkspaces|enolock|eoverride|ebaddevengines|enotcached",
		"in offline mode", "must name and version", "no pyproject.toml found", "no cached version",
		"module lookup disabled", "error command * not found", "invalid wheel|pyproject.toml|requirement",
		"no virtual environment found", "malformed entry # in", "cannot open requirements file",
		"not appear to python project", "directory ~ ~ not installable", "go.mod file not found", "cannot find main module",
		"errors parsing go.mod", "malformed module path", "no go files in", "cannot parse|load manifest",
		"no pom in directory", "unknown lifecycle phase", "no goals specified", "non-parseable pom",
		"task * not found in root project", "cannot find method", "cannot get unknown property",
		"not assign file to build artifact", "blocked mirror for repositories", "requires version when current directory",
		"not importable package", "error obtaining vcs status", "not contain feature", "list of sources cannot read",
		"conflicting values set for option", "use of internal package", "distutils installed project",
		"no record file found", "no such target", "infinite recursion",
		"err pnpm bad|cannot|catalog|git|invalid|lockfile|patch|spec|unexpected|unsupported|workspace|ignored|adding",
	}, examples{
		`npm error Missing script: "a"`, "ERR_PNPM_WORKSPACE_ANYTHING no",
	}, nearMisses{"ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL"}},
	{Local, "PACKAGE.BUILD", symptom, phrases{
		"failed building wheel", "cannot build ~ wheels|extension", "metadata-generation-failed",
		"gyp err build|configure error", "dpkg interrupted", "returned error code 1", "build backend returned error",
	}, examples{"ERROR: Failed building wheel for a"}, nearMisses{"download timed out\nERROR: Failed building wheel for a"}},
	// A build that downloads something ends the same way when the download fails.
	{Local, "PACKAGE.BUILD", vague, phrases{
		"not run successfully", "cannot run custom build command", "builder for * failed|cannot",
		"bundler cannot continue",
	}, examples{"error: builder for 'a.drv' failed"}, nearMisses{"could not download a\nerror: builder for 'a.drv' failed"}},
}
