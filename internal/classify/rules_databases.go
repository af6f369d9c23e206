package classify

// databaseRules cover PostgreSQL, MySQL, SQLite, Redis and MongoDB.
var databaseRules = []rule{
	{Contention, "DB.CONTENTION", root, phrases{
		"deadlock detected|found|victim", "cannot serialize access", "serialization failure", "due to lock timeout",
		"lock wait timeout", "cannot obtain lock on", "tuple concurrently updated", "conflict with recovery",
		"accessed by other users", "database ~ locked", "sqlite busy", "WriteConflict", "restart transaction",
		"advisory lock * timeout", "cannot acquire change log lock",
		"sqlstate 40001|40p01|55p03", "ora-00054|ora-00060|ora-08177",
	}, examples{
		"ERROR:  deadlock detected\nERROR:  current transaction is aborted",
	}, nearMisses{"all goroutines are asleep - deadlock!"}},
	{ServerError, "DB.UNAVAILABLE", root, phrases{
		"database system starting|shutting", "database system in recovery", "database system not ~ accepting",
		"too many ~ clients|connections", "remaining connection slots reserved", "no more connections allowed",
		"loading dataset in memory", "clusterdown", "rejecting connections", "max number of clients reached",
		"max client connections reached", "max clients in session mode", "cannot create backend", "server login failing",
		"sqlstate 53300|57p03", "ora-01033|ora-12514|ora-12516|ora-12519|ora-12528",
		"database * not currently available",
	}, examples{"FATAL:  the database system is starting up"}, nearMisses{"database system is ready"}},
	{Timeout, "DB.TIMEOUT", cause, phrases{
		"due to statement timeout", "query_wait_timeout", "maximum statement execution time",
	}, examples{"ERROR:  canceling statement due to statement timeout"}, nearMisses{"SET statement_timeout"}},
	{Auth, "DB.AUTH", root, phrases{
		"password|peer authentication failed", "no pg_hba.conf entry", "no password supplied", "fatal role * not exist",
		"role * not permitted to log in", "permission denied for|to", "must owner|superuser of|to",
		"access denied for user", "wrongpass|noauth",
	}, examples{`FATAL:  password authentication failed for user "a"`}, nearMisses{"authentication failed"}},
	{NotFound, "DB.NOT_FOUND", cause, phrases{
		"database|relation|column|function ~ not exist", "unknown database|column", "no such table|column",
	}, examples{`connection failed: FATAL:  database "a" does not exist`}, nearMisses{"created the table"}},
	{InvalidRequest, "DB.INVALID", cause, phrases{
		"syntax error at", "error in sql syntax", "invalid input syntax", "value too long for type",
		"error division by zero", "out of range for type", "current transaction aborted", "server version mismatch",
		"server not support ssl", "invalid connection option", "in read-only transaction",
		"sqlstate 42601|42p01|42703|42p07|42000|42s02|42s22|22p02|22001|22003|0a000", "divide by zero error",
		"error # 42000|42s01|42s02|42s22|21s01|22001|22003|22007",
		"ora-00900|ora-00904|ora-00933|ora-00936|ora-00942|ora-01400|ora-01722",
	}, examples{`ERROR:  syntax error at or near "a"`}, nearMisses{"syntax error near a"}},
	// PostgreSQL puts two spaces after the severity, and its passing errors are above.
	{InvalidRequest, "DB.INVALID", vague, phrases{"ERROR:  "}, examples{"ERROR:  no"}, nearMisses{"ERROR: no"}},
	{Rejected, "DB.CONSTRAINT", cause, phrases{
		"violates * constraint", "duplicate key|entry", "constraint failed|fails", "other objects depend on it",
	}, examples{"UNIQUE constraint failed: a.id"}, nearMisses{"added the constraint"}},
}
