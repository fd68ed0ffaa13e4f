package redact

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Secrets are put together at run time, so that scanners find none here.
var (
	noise   = strings.Repeat("Zq7x", 9)
	keyBody = strings.Repeat(strings.Repeat("Ab+/9", 12)+"\n", 3) + "Qw=="
	tokens  = []string{
		"sk-" + "ant-api03-" + noise, "sk-" + noise, "sk-" + "proj-" + noise, "gh" + "p_" + noise, "github" + "_pat_" + noise,
		"gl" + "pat-" + noise, "xo" + "xb-12-" + noise, "AK" + "IA" + strings.Repeat("Q7", 8), "AI" + "za" + noise,
		"ya" + "29." + noise, "sk" + "_live_" + noise, "np" + "m_" + noise, "h" + "f_" + noise, "S" + "G." + noise + "." + noise,
		"ey" + "J" + noise + ".ey" + "J" + noise + "." + noise,
	}
)

func armor(edge, kind string) string { return "-----" + edge + " " + kind + "PRIVATE" + " KEY-----" }

// hides checks that the secret, and no more, goes from where § stands.
func hides(t *testing.T, around, secret string) {
	t.Helper()
	in, want := strings.ReplaceAll(around, "§", secret), strings.ReplaceAll(around, "§", Mark)
	if got := Text(in); got != want {
		t.Errorf("Text(%q)\n got %q\nwant %q", in, got, want)
	}
}

func TestTokens(t *testing.T) {
	for _, token := range tokens {
		for _, around := range []string{"§", "use §.", `{"log":"one\n§\ntwo"}`, "X=§ Y=§", "git clone https://§@example.com/r.git", "größe:§…"} {
			hides(t, around, token)
		}
	}
	hides(t, "next=a%3D§", tokens[3])
}

func TestPrivateKeys(t *testing.T) {
	begin, end := armor("BEGIN", "RSA "), armor("END", "RSA ")
	whole := begin + "\n" + keyBody + "\n" + end
	for _, key := range []string{
		whole,
		armor("BEGIN", "") + "\r\nshort\r\n" + armor("END", ""),
		strings.ReplaceAll(whole, "KEY-", "KEY BLOCK-"),
		strings.ReplaceAll(whole, "\n", `\n`),
		begin + "\n" + keyBody,
		begin + `\n` + strings.ReplaceAll(keyBody, "\n", `\n`),
		begin + "\nProc-Type: 4,ENCRYPTED\n\n" + keyBody,
		begin + "\n+" + strings.ReplaceAll(keyBody, "\n", "\n+"),
		"b+/9\n" + keyBody + "\n" + end,
	} {
		hides(t, "§", key)
		hides(t, "the key:\n§\nand so on, then\n§", key)
	}
}

func TestNamedSecrets(t *testing.T) {
	for _, around := range []string{
		"postgres://app:§@db:5432/shop", "redis://:§@cache", "see https://u:§@example.com/a@b.",
		"DB_PASSWORD=§ make", "export API_KEY='§'", `AWS_SECRET_ACCESS_KEY="§"`, "PGPASSWORD=§", "SMTP_PASS=§", "//npm.example.com/:_authToken=§",
		`{"password": "§", "user": "app"}`, `{\"client_secret\":\"§\"}`, `env["API_TOKEN"] = "§"`, `apiKey := "§"`, `'secret' => '§',`,
		"db:\n  password: §\n  port: 5432", "password: |\n  §\nport: 1", "aws_secret_access_key = §", "my password is §, keep it safe",
		"login --password § --verbose", "login --token=§", "curl -u app:§ example.com", "mysql -uroot -p§ shop", "sshpass -p § ssh -p 22 host",
		"docker login -u me -p § example.com", "redis-cli -a § ping", "aws configure set aws_secret_access_key §", "npm config set //r/:_authToken §",
		"gh secret set API_KEY --body §", "ALTER USER app PASSWORD '§';", "curl https://example.com/login -u dev:§", "mysql -D secret -uroot -p§",
		"https://example.com/?access_token=§&page=2", "https://example.com/b?sv=1&sig=§",
		"Authorization: Bearer §", `-H "authorization: basic §"`, `{"Authorization": "token §"}`, "send Bearer § along", "X-Api-Key: §",
	} {
		hides(t, around, "hunter"+"22")
		hides(t, around, noise)
	}
	for _, tt := range [][2]string{
		{"amqp://app:§@queue/", "p@ss"},
		{"https://§:§@example.com/r.git", noise},
		{"amqp://app:§@queue/", "pa/ss"},
		{`password = "§"`, `correct horse \" battery`},
		{`password="§`, "cut off"},
		{"password: §\nuser: app", "sword" + "fish"},
		{"PASSWORD=§", "a&b;c"},
		{"Authorization: §", noise},
		{"Authorization: Basic §", "dXNlcjpw" + "YXNz"},
		{`-H 'Cookie: §' -v`, "sid=" + noise + "; theme=dark"},
		{"post to https://hooks.slack" + ".com/services/§ now", "T01/B02/" + noise},
	} {
		hides(t, tt[0], tt[1])
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, s := range []string{
		"", "budget 5M tokens", "fix the password reset flow", "the password is wrong", "the token: it expires daily", "Secret: nobody reads this file",
		"commit 3f786850e387550fdab836ed7e6dc881de23001b", "session 123e4567-e89b-12d3-a456-426614174000",
		"max_tokens=4096", `{"input_tokens": 123456}`, "PWD=/src/shop", "primary_key=customer_id", "--- PASS: TestLogin2 (0.01s)",
		"token := lexer.Next()", "token = tokens[i]", "if password == other {", "password: string;", "Password: cfg.Password,", "Token: tok,",
		"connect(password=password)", "connect(token=self.token)", `password = os.environ["DB_PASSWORD"]`, `print("password: " + p)`, "Token::Ident",
		"PASSWORD=$DB_PASSWORD", `token: "${{ secrets.TOKEN }}"`, "API_KEY=<your key>", `password=""`, "the --password flag is broken", "login --password --verbose",
		"Authorization: Bearer $TOKEN", "use bearer authentication", "add basic logging", "authorization: missing header",
		"http://localhost:8080/@scope/pkg", "http://[::1]:80/a@b", "ssh://git@example.com:22/r.git", "git@example.com:team/r.git", "postgres://app:${PW}@db",
		"sk-learn-compatible-estimators", "task-runner-configuration-v2", "npm_config_registry_timeout", "mkdir -pv a", "docker run -u app:app",
		"-----BEGIN PUBLIC KEY-----\n" + keyBody, "rotate the PRIVATE KEY soon", "set DB_PASSWORD before the run", "access_token expires hourly",
		"fix the login page, then mkdir -p build/out", "rotate the secret: git checkout -b keys2", "grep next_token src/v2/api.go", "set max_token 128000",
	} {
		if got := Text(s); got != s {
			t.Errorf("Text(%q) = %q", s, got)
		}
	}
}

func TestATokenGoesWhateverSurroundsIt(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"password", "token", "Bearer ", "=", ": ", `"`, "\n", " ", "https://", "u:", "@", "$", Mark, armor("BEGIN", ""), armor("END", ""),
	}), 0, 6)
	for seed := range 2000 {
		in := strings.Join(pieces.Example(seed), "") + " " + tokens[seed%len(tokens)] + " " + strings.Join(pieces.Example(-seed), "")
		if got := Text(in); strings.Contains(got, "Zq7x") || strings.Contains(got, "Q7Q7") || Text(got) != got {
			t.Errorf("Text(%q) = %q", in, got)
		}
	}
}

// A quadratic scan of any of these would take minutes.
func TestRepetitionStaysLinear(t *testing.T) {
	for _, unit := range []string{
		"a", "sk-", "eyJ.", "a://b:", "token=(", "token=$", `token="`, "authorization=", "bearer/", "password:a.b(", "curl -u ", `\n`,
		"token: |\n ", "PRIVATE KEY", armor("BEGIN", ""), armor("END", ""),
		"curl ", `curl "curl -u a:b `, "echo a |", "sudo -S ", "mysql -p'", "password ", "<password>", "key.", "Cookie: a=b; ", "://a:b@", "hooks.slack" + ".com/a/",
		armor("BEGIN", "") + " " + noise + " Comment: ", noise + "\n" + armor("END", "") + " ",
	} {
		start := time.Now()
		Text(strings.Repeat(unit, 1<<20/len(unit)))
		if took := time.Since(start); took > 10*time.Second {
			t.Errorf("%q repeated to 1 MiB took %v", unit, took)
		}
	}
}

const usual = "Fix the flaky tests in internal/store, then run go test ./... and update the changelog. " +
	"Keep the password reset flow as it is; the budget is 5M tokens, and commit 3f786850e387 is the last good one."

func TestCleanTextAllocatesNothing(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Text(usual) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkText(b *testing.B) {
	b.SetBytes(int64(len(usual)))
	for b.Loop() {
		Text(usual)
	}
}

func FuzzText(f *testing.F) {
	for _, s := range append([]string{
		usual, armor("BEGIN", "") + "\n" + keyBody, keyBody + armor("END", "EC "), `a://u:p@h {\"token\": \"abcdefg\"} --password x`,
		"Authorization: Basic abc Cookie: a=b", "curl -u a:b; mysql -p'x'; sshpass -p y", "secret: |\n  a\n  b",
	}, tokens...) {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		got := Text(s)
		if again := Text(got); again != got || got != s && !strings.Contains(got, Mark) {
			t.Errorf("Text = %q, then %q", got, again)
		}
	})
}
