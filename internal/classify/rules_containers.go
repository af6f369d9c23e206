package classify

// containerRules cover docker and its kin, and registries.
var containerRules = []rule{
	{NotFound, "IMAGE.NOT_FOUND", cause, phrases{
		"manifest|name unknown", "manifest for * not found", "no matching manifest", "no match for platform",
		"no such image|container", "tag not exist", "image not exist locally", "image not known",
		"cannot resolve source|reference * not found",
	}, examples{"manifest for a:1 not found"}, nearMisses{"pushed the manifest"}},
	{Auth, "IMAGE.DENIED", cause, phrases{
		"requested access to resource denied", "pull|push access denied", "^denied", "daemon|denied denied", `": denied`,
		"denied installation not allowed",
	}, examples{"pull access denied for a, repository does not exist"}, nearMisses{"access denied"}},
	{Rejected, "IMAGE.REFUSED", cause, phrases{
		"tag|repository immutable", "manifest invalid", "container name * already in use",
		"cannot remove repository reference", "cannot delete * must forced", "layers from manifest not match",
	}, examples{"the tag is immutable"}, nearMisses{"tagged a:1"}},
	{ServerError, "IMAGE.TRANSFER", cause, phrases{
		"blob upload unknown|invalid", "unknown blob", "layer|config verification failed", "unexpected commit digest",
		"cannot reuse body", "cannot register layer * unexpected eof", "parent snapshot * not exist",
		"cannot prepare extraction snapshot", "lease not exist", "content digest * not found", "missing digest",
		"lost inputs", "remote cache eviction|evicted",
		"upload session not found|exist",
	}, examples{"blob upload unknown"}, nearMisses{"Copying blob 1a"}},
	{InvalidRequest, "DOCKER.INVALID", cause, phrases{
		"invalid reference format", "must lowercase", "dockerfile parse error", "unknown instruction",
		"cannot read dockerfile", "cannot prepare context", "cannot compute cache key * not found", "COPY failed:",
		"no configuration file provided", "invalid mount config", "cannot select device driver", "no such service",
		"range of cpus from", "oci runtime create failed * no such file", "daemon network * not found", "mounts denied",
		"invalid volume specification", "unsupported media type", "target stage * cannot found",
		"cannot push tagged ref by digest", "not supported for ~ driver", "tag needed when pushing",
		"additional property * not allowed", "invalid compose project", "minimum supported api version",
		"non-overlapping ipv4 address pool", "address pools fully subnetted", "pool overlaps with other one",
		"no chain/target/match by name", "required variable * missing value", "no build stage in current context",
		"dockerfile cannot empty", "short-name * not resolve", "short-name resolution enforced",
	}, examples{"docker: invalid reference format."}, nearMisses{"load build definition from Dockerfile"}},
	{Network, "DOCKER.DAEMON_DOWN", cause, phrases{
		"docker daemon ~ running", "if daemon running", "error during connect * cannot find file specified",
	}, examples{"Cannot connect to the socket. Is the docker daemon running?"}, nearMisses{"Error response from daemon: no"}},
	{Auth, "DOCKER.SOCKET_DENIED", root, phrases{
		"permission denied while trying to connect",
	}, examples{"permission denied while trying to connect to the daemon: dial unix"}, nearMisses{"error trying to connect"}},
}

// kubernetesRules cover kubectl and helm.
var kubernetesRules = []rule{
	{Auth, "K8S.UNAUTHORIZED", cause, phrases{
		"asked for client to provide credentials", "error from server unauthorized",
	}, examples{"Error from server (Unauthorized)"}, nearMisses{"Unauthorized"}},
	{Auth, "K8S.FORBIDDEN", cause, phrases{
		"error from server forbidden", "forbidden user",
	}, examples{
		"Error from server (Forbidden): no",
	}, nearMisses{"Error from server (Forbidden): not yet ready to handle request"}},
	{NotFound, "K8S.NOT_FOUND", cause, phrases{
		"error from server not found", "not resource type", "no matches for kind", "resource mapping not found",
		"cannot find requested resource", "no context exists", "context not found", "no * with name * found",
		"error no matching resources found",
	}, examples{`no matches for kind "A"`}, nearMisses{"no matches"}},
	{InvalidRequest, "K8S.INVALID", root, phrases{
		"is invalid: * invalid|required|unsupported|duplicate value", "is invalid: * forbidden", "is invalid: * too long",
		"error from server invalid", "error from server bad request", "error validating data validation error",
		"strict decoding error", "field immutable", "no objects passed to apply", "no configuration provided",
		"apply failed with # conflicts", "apiversion|kind|current-context not set", "exec plugin invalid apiversion",
		"not contain declared merge key",
	}, examples{`The Job "a" is invalid: spec.timeout: Required value`}, nearMisses{"the value is valid"}},
	{Rejected, "K8S.ADMISSION", root, phrases{
		"admission webhook * denied request", "violates pod security", "exceeded progress deadline",
	}, examples{`admission webhook "a" denied the request: it timed out`}, nearMisses{"failed calling webhook a"}},
	{Contention, "K8S.CONFLICT", root, phrases{
		"object modified", "object being deleted", "error from server conflict", "operation cannot fulfilled",
		"because it being terminated", "violate pod ~ disruption budget",
	}, examples{"(Forbidden): cannot create it, because it is being terminated"}, nearMisses{"modified 3 objects"}},
	{ServerError, "K8S.UNAVAILABLE", cause, phrases{
		"currently cannot handle request", "etcdserver leader changed", "etcdserver no leader",
		"etcdserver request timed out", "no endpoints available for service", "prevented request from succeeding",
		"apiserver not ready", "apiserver shutting down", "error dialing backend", "waiting to start",
		"cannot upgrade connection container|pod not", "etcd * no leader", "etcdserver too many requests",
	}, examples{"Error: etcdserver: leader changed"}, nearMisses{"elected a leader"}},
	// A pod, server or namespace that is not ready yet answers with a 400 or a 403.
	{ServerError, "K8S.UNAVAILABLE", reason, phrases{
		"not host assigned", "bad request * waiting to start", "not yet ready to handle request",
		"serviceaccount default not found",
	}, examples{
		"Error from server (BadRequest): container a is waiting to start",
	}, nearMisses{"Error from server (BadRequest): no"}},
	{ServerError, "K8S.UNAVAILABLE", symptom, phrases{
		"failed calling webhook", "error from server internal error",
	}, examples{"failed calling webhook a"}, nearMisses{"failed calling webhook a: connect: connection refused"}},
	{Timeout, "K8S.TIMEOUT", cause, phrases{
		"timed out waiting for condition", "cannot return response in time allotted", "error from server ~ timeout",
		"cannot completed at time",
	}, examples{"error: timed out waiting for the condition"}, nearMisses{"condition met"}},
	{Contention, "HELM.IN_PROGRESS", root, phrases{
		"another operation install/upgrade/rollback|install|upgrade|rollback in progress",
	}, examples{"another operation (install/upgrade/rollback) is in progress"}, nearMisses{"upgrade in progress"}},
	{Rejected, "HELM.RELEASE", cause, phrases{
		"cannot re-use|reuse name", "no deployed releases", "invalid ownership metadata",
	}, examples{`"a" has no deployed releases`}, nearMisses{"deployed the release"}},
	{InvalidRequest, "HELM.CHART", cause, phrases{
		"nil pointer evaluating", "parse|execution error at", "values not meet specifications", "chart.yaml file missing",
		"missing in charts", "chart requires kubeversion", "no cached repo found", "no repository definition for",
		"no chart version|name found", "error calling include|tpl", "cannot evaluate field", "wrong type for value",
		"out of sync with dependencies file",
	}, examples{"nil pointer evaluating interface {}.timeout"}, nearMisses{"packaged the chart"}},
}
