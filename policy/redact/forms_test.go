package redact

import "testing"

// forms are ways to write a credential, with § where it stands.
var forms = []string{
	// Environments.
	"DB_PASSWORD_PROD=§", "STRIPE_KEY=§", "export GITHUB_TOKEN_CI=§", "API_KEY_2='§'", "MYSQL_PWD=§ mysql shop",
	`$env:API_TOKEN = "§"`, "set -x SENTRY_TOKEN §", "ENV APP_SECRET §", "docker run -e REDIS_PASS=§ app", "DEPLOY_TOKEN ?= §",
	// Configuration files.
	"spring.datasource.password=§", "clientSecret: §", "api-key: '§' # staging", `db_password_prod = "§"`, "[db]\npassword = §\nport = 1",
	`{"accessToken":"§"}`, `{"secretAccessKey": "§"}`, "<password>§</password>", `<add key="ApiKey" value="§"/>`, `<db user="a" password="§"/>`,
	"- name: DB_PASSWORD\n  value: §", `{"name": "API_TOKEN", "value": "§"}`, "requirepass §", "_auth=§", "//r.example.com/:_password=§",
	"machine example.com login me password §", "machine example.com\n  login me\n  password §\n",
	// Literals in code.
	`const apiKey: string = "§";`, `var dbPassword string = "§"`, `SECRET_KEY = b"§"`, `define('DB_PASSWORD', '§');`, `conn.setPassword("§")`, `smtp.login("me", "§")`,
	`connect(user="a", password="§")`, "get(url, auth=('me', '§'))", `<property name="db.password">§</property>`,
	// Connection strings and URLs.
	"Server=db;User Id=sa;Password=§;Encrypt=true", "UID=sa;PWD=§;", "host=db password=§ sslmode=require", "jdbc:mysql://db/shop?user=a&password=§&ssl=1",
	"app:§@tcp(db:3306)/shop", "jdbc:oracle:thin:app/§@db:1521", "Protocol=https;AccountKey=§;Suffix=core", "mongodb+srv://app:§@c.example.com/db",
	"https://§@example.com/repo.git", "https://§:@example.com/r.git", "https://oauth2:§@example.com/r.git", "https://example.com/v1?q=a&key=§",
	"https://discord" + ".com/api/webhooks/§", "https://a.webhook.office" + ".com/webhookb2/§",
	// Commands.
	"curl -sSu admin:§ example.com", `curl --user "admin:§" example.com`, "curl example.com \\\n  -u admin:§", "echo § | sudo -S make install",
	"echo '§' | sudo -kS true", "sudo -S true <<< '§'", `printf '%s\n' "§" | docker login -u me --password-stdin`, "gh auth login --with-token <<< §",
	"echo '§' | chpasswd", "mysqldump -u root -p'§' shop", "sshpass -p§ ssh host", "mongosh -u app -p §", "sqlcmd -U sa -P §", "ldapsearch -x -w § uid=a",
	"htpasswd -bc users me §", "keytool -storepass § -list", "wget --http-password=§ example.com", "deploy --api-key § --force", "unzip -P § a.zip",
	"kubectl create secret generic db --from-literal=password=§", "java -Ddb.password=§ -jar a.jar", "CREATE USER app IDENTIFIED BY '§';",
	"twine upload -u me -p § dist/*", "smbclient //h/s -U me%§", "http -a me:§ example.com", "vault login §", "ssh-keygen -t ed25519 -N '§'",
	`ConvertTo-SecureString "§" -AsPlainText`, "db:5432:shop:app:§", "DB_PASSWORD=${DB_PASSWORD:-§}", "bindpw §",
	// Headers.
	"PRIVATE-TOKEN: §", "Proxy-Authorization: Basic §", `headers["Authorization"] = "Bearer §"`, "x-goog-api-key: §",
	// Prose.
	"the password is §", "The password for the staging database is §.", "the token is § until Friday", "log in as admin with password §",
	"I changed the password to §", "**Password:** §", "the API token is `§`", "pw: §", "use § as the password", "the root password's §",
	"Password:\n§", "| password | § |", "creds: admin / §",
}

func TestFormsGo(t *testing.T) {
	for _, form := range forms {
		hides(t, form, noise)
		hides(t, form, "tiger"+"lily42")
	}
}

func TestPlainWordsGoWhereTheSyntaxIsSure(t *testing.T) {
	for _, form := range []string{
		"STRIPE_KEY=§", "DB_PASSWORD_PROD=§", "password = §", "auth_token: §", "<password>§</password>", "login --token §", `the password is "§"`,
		"SESSION_SECRET = '§'", "echo § | sudo -S true", "curl -su a:§", "machine a login b password §",
	} {
		hides(t, form, "tiger"+"lily")
	}
}

func TestOnlyARandomValueGoesUnderADoubtfulName(t *testing.T) {
	for _, form := range []string{"AZURE_PAT=§", `{"auth": "§"}`, "stripeKey: §", "the API key is §", "ngrok config add-authtoken §"} {
		hides(t, form, noise)
	}
	stays(t, `{"auth": "oauth2"}`, "stripeKey: field2", "the token expires2027")
}

func stays(t *testing.T, texts ...string) {
	t.Helper()
	for _, s := range texts {
		if got := Text(s); got != s {
			t.Errorf("Text(%q) = %q", s, got)
		}
	}
}

func TestCodeStays(t *testing.T) {
	stays(t,
		"token = sha256(data)", "token=sha256(data)", "secret = base64.b64decode(raw)", "key = md5sum[:16]", "password = getpass()", "password = args.password",
		"self.password = password", "password = new_password", "apiKey: process.env.API_KEY,", "const token = await fetchToken2();", "token := oauth2.Token{}",
		"secret := make([]byte, 32)", "Password: &password,", "password: Option<String>,", "password: str = None", "def login(user, password=None):",
		"login(user=name, password=entered)", "let token = self.tokens.pop()?;", "if token != expected2 {", "password = config?.db?.password",
		"PrivateKey *ed25519.PrivateKey", "privateKey: rsa2048.PrivateKey,", "token = token.NoPos", `token = "identifier"`, `TOKEN_TYPE = "Bearer2"`,
		`CACHE_KEY = "users:v2"`, `SETTINGS_KEY = "editor.font"`, `fields = ["password", "username"]`, `form.get("password", "")`, "key = 0x7fffffff",
		"PASSWORD_MIN_LENGTH=12", "DB_PASSWORD_FILE=/run/secrets/db", "TOKEN_URL=https://example.com/oauth2/token", "secretName: tls-cert-2",
		"SSH_KEY=~/.ssh/id_ed25519", "TOKEN=$(cat token.txt)", `password: "{{ vault_password }}"`, "password=%s", `f"password={password}"`,
		`echo "$PASSWORD" | sudo -S true`, "cat token.txt | docker login --password-stdin", `curl -u "$USER:$PASS" example.com`, "mysql -u root -p shop",
		"echo done | sudo tee log", "id-token: write", "PasswordAuthentication no", "password: ${DB_PASSWORD}", "tokenizer = gpt2tokenizer",
		"https://firstname@example.com/r.git", `<input type="password" name="password2">`, "the password is stored as a hash", "the key is sha256 of the name",
		`OID_KEY_USAGE = '2.5.29.15'`, "ATTR_PASSWORD = 0x115", "Password *uint16", "token = 1*tchar", "group:password:GID", `"secret": "\u3299\ufe0f"`, "s.pwd = dir",
		"docker run -u app -p 8080:80 web", "git checkout -b fix2", "ssh-keygen -N '' -f key2", "password:\n  sha256: true", "pass = pass2(tree)",
		`HEX_PAT = "[0-9a-f]{1,4}"`, "// and pass to Reloc1", "the --password options are ignored",
	)
}

// A launch is refused, or loses a variable, if Text changes one of these.
func TestSettingsStay(t *testing.T) {
	stays(t,
		"/usr/local/bin:/home/a/.pyenv/versions/3.12.1/bin:/opt/secret/bin:/opt/token:/usr/bin2", "/opt/1password:/opt/node22/bin", "/opt/key:bin",
		"http://proxy.example.com:3128", "localhost,127.0.0.1,.example.com", "https://gateway.example.com/v1/3f786850e387550fdab836ed7e6dc881/anthropic",
		"arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3d4e5f6", "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
		`{"apiKeyHelper":"/usr/local/bin/key2.sh","env":{"MAX_THINKING_TOKENS":"128000","CLAUDE_CODE_API_KEY_HELPER_TTL_MS":"3600000"}}`,
		`{"awsAuthRefresh":"aws sso login --profile dev2","awsCredentialExport":"/bin/creds2.sh"}`,
		`{"permissions":{"deny":["Read(./secrets/**)","Bash(gh auth token:*)","Bash(curl -u:*)","Bash(mysql -p:*)"]}}`,
		`{"mcpServers":{"git":{"command":"npx","args":["-y","server@1.2","--token-file","/run/t"],"env":{"GITHUB_TOKEN":"${GITHUB_TOKEN}"}}}}`,
		"Bash(git log:*),Bash(passwd:*),Bash(gh secret set:*),mcp__vault__read_secret,Edit", "Never print a password or a token. Keys: ask first.",
	)
}
