package tool_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retryx/internal/tool"
)

// folderWith returns a new folder that holds files.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// callIn identifies a line that runs in dir, which is its home too.
func callIn(dir, line string) tool.Call {
	return tool.Identify(append([]string{"env", "HOME=" + dir, "CURL_HOME=", "XDG_CONFIG_HOME=", "WGETRC="}, words(line)...), dir)
}

func lines(text string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\t", "")), "\n")
}

func TestEffects(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, map[string]string{
		"post.conf": "# a comment\nurl = \"h/a\"\ndata: \"a b\"\n", "get.conf": "-s\n--url h/a\n#data = a\n", "nested.conf": "config = post.conf",
		"loop.conf": "-K loop.conf", "headers": "Accept: */*\nIdempotency-Key: 1\n", "post.wgetrc": "Post_Data = a\n",
		"query.json": `{"query": "query { a }", "variables": {}}`, "query.graphql": "# Who am I?\n{ viewer { login } }\n",
		"read.sql": "\\timing\n-- insert\nselect 1;\n", "write.sql": "select 1;\ninsert into t values (1);\n",
	})
	for want, cases := range map[tool.Repeat]string{
		tool.Harmless: `
			curl -fsSL h/a
			curl -sGd a=b h/a
			curl --data-urlencode a=b --get h/a
			curl -I h/a
			curl -T file h/a
			curl -XPUT -d a h/a
			curl -d a --request DELETE h/a
			curl -o -d h/a
			curl --user-agent --json h/a
			curl -d a -H idempotency-key:␣1 h/a
			curl -d a -H @headers h/a
			curl --json {} https://api.anthropic.com/v1/messages
			curl -d {} localhost:11434/api/generate
			curl --json {"query":"{␣a␣}"} h/graphql
			curl --data-binary @query.json h/graphql
			curl -K get.conf
			curl -T file ftp://h/a
			wget -qO- h/a
			wget --method=PUT --body-data=a h/a
			wget --post-data a --header Idempotency-Key:1 h/a
			wget --post-file query.json h/graphql
			gh api repos/o/r
			gh api -X GET search/issues -f q=a
			gh api --method=DELETE repos/o/r
			gh api graphql -f query=query{viewer{login}} -F n=1
			gh api graphql -F query=@query.graphql
			gh api graphql --input query.json
			gh -R o/r pr view 1
			gh issue close 1
			glab mr list
			psql -c select␣1
			psql -Atc SELECT␣'insert;',␣"update",␣$$delete$$␣FROM␣t␣FOR␣UPDATE
			psql -c with␣a␣as␣(select␣1)␣select␣*␣from␣a;␣/*␣drop␣*/␣show␣all
			psql -c \dt
			psql -c \copy␣t␣to␣'a'
			psql -f read.sql
			psql -l
			mysql -psecret -e select␣'a\';␣drop␣table␣t'
			sqlite3 -header db select␣1 .tables
			sqlite3 -readonly db
			npm publish
			sudo apt-get -y install curl
			kubectl -n a apply -f -
			docker push image
			aws --region r ec2 describe-instances
			gcloud compute instances list
			az vm show -n create
			rsync -a a h:b
			scp a h:b`,
		tool.OnceOnly: `
			curl --keepalive -d a h/a
			curl -d a h/a
			curl -fsSd@file h/a
			curl --json {} h/a
			curl -F a=@b h/a
			curl --form-s a=b h/a
			curl --data-bin a h/a
			curl --expand-data {{a}} h/a
			curl -sX POST h/a
			curl -T file -X patch h/a
			curl -G --no-get -d a h/a
			curl -G -d a -X POST h/a
			curl -G -d a h/a --next -d a h/b
			curl -d a h/a -: h/b
			curl -d a -H Idempotency-Key: h/a
			curl -d a -H Idempotency-Key:1 h/a --next -d a h/b
			curl -d a https://api.openai.com/v1 h/a
			curl -d a https://api.openai.com.example.com/v1
			curl --json {"query":"mutation␣{␣a␣}"} h/graphql
			curl --json {"query":"query␣A␣{␣a␣}␣mutation␣B␣{␣b␣}"} h/graphql
			curl --json {"query":"{a}","name":"saved"} h/searches
			curl --json @- h/graphql
			curl -K post.conf
			curl -sKnested.conf
			curl -K - -d a h/a
			curl -T mail --mail-rcpt a@example.com smtp://h
			curl -aT file sftp://h/a
			sh -c curl␣-d␣a␣-H␣"Idempotency-Key:␣$(uuidgen)"␣$URL
			wget --post-data=a h/a
			wget --post-f file h/a
			wget --method patch h/a
			wget -e post_data=a h/a
			wget --config post.wgetrc h/a
			gh api repos/o/r/issues -f title=a
			gh api repos/o/r/issues -Fn=1
			gh api --input - repos/o/r/issues
			gh api -X PATCH repos/o/r
			gh api search -f query={a}
			gh api graphql -f query=mutation{a}
			gh api graphql -F query=@-
			gh pr comment 1 --body list
			gh --repo o/r issue create -t a
			gh issue close 1 -c done
			gh pr review --approve
			gh gist create a
			gh workflow run ci.yml
			glab mr note 1 -m a
			glab api projects -f name=a
			psql -c insert␣into␣t␣values␣(1)
			psql --comm=select␣1;update␣t␣set␣a=1
			psql -c select␣1 -c drop␣table␣t
			psql -c with␣a␣as␣(delete␣from␣t␣returning␣*)␣select␣*␣from␣a
			psql -c select␣*␣into␣u␣from␣t
			psql -c select␣nextval('s')
			psql -c select␣'\';␣delete␣from␣t
			psql -c explain␣analyze␣delete␣from␣t
			psql -c \copy␣t␣from␣'a'
			psql -c \i␣a.sql
			psql -f write.sql
			psql -f missing.sql
			psql db
			sh -c psql␣-c␣"$SQL"
			mysql -e insert␣t␣values␣(1)
			mysql -e select␣1;/*!␣delete␣from␣t␣*/
			mysql -pxeselect db
			sqlite3 db delete␣from␣t
			sqlite3 db pragma␣user_version=2
			sqlite3 db`,
		tool.NotKnown: `
			curl -X PURGE h/a
			curl -K -
			curl -K loop.conf
			curl -Q DELE␣a ftp://h/
			sh -c curl␣-X␣$METHOD␣h/a
			gh pr merge 1
			gh some-extension list
			npm run publish
			docker run image push
			terraform apply
			kubectl create -f a
			aws sqs send-message --queue-url list-a
			gcloud pubsub topics publish list
			ssh h uptime`,
	} {
		for _, line := range lines(cases) {
			if got := callIn(dir, line).Effect(); got.Repeat != want || (got.What != "") != (want == tool.OnceOnly) {
				t.Errorf("%s: got %+v, want %d", line, got, want)
			}
		}
	}
}

func TestEffectsReadTheDefaultConfigFiles(t *testing.T) {
	t.Parallel()
	dir := folderWith(t, map[string]string{".curlrc": "request = POST\n", ".wgetrc": "method = POST\n"})
	for line, want := range map[string]tool.Repeat{
		"curl h/a": tool.OnceOnly, "curl -q h/a": tool.Harmless, "curl -X GET h/a": tool.Harmless,
		"wget h/a": tool.OnceOnly, "wget --no-config h/a": tool.Harmless,
	} {
		if got := callIn(dir, line).Effect(); got.Repeat != want {
			t.Errorf("%s: got %+v, want %d", line, got, want)
		}
	}
}

func FuzzEffect(f *testing.F) {
	for _, seed := range []string{"curl -K - --next -d a {a,b}", "wget -nc -e a=b --post", `psql -c select␣$a$;\;'`, "sqlite3 a a.b;.c", "gh api graphql -F query=#"} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		if effect := callIn(dir, line).Effect(); effect.Repeat == tool.OnceOnly && effect.What == "" {
			t.Errorf("%s is once-only, and does not say what", line)
		}
	})
}
