package redact

import "strings"

// A rule hides the first group that takes part in each match of its pattern.
//
// The search for one match must not read on over later ones, or the time is no longer
// linear. So the alternatives of a pattern share their open-ended parts.
type rule struct {
	hints string // the pattern is tried only on text that contains one of these
	pattern
	least shape // of a secret
}

const (
	// issued prefixes start nothing but a provider's token.
	issued = "sk-ant-|sk-proj-|sk-svcacct-|sk-or-v1-|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glptt-|xoxb-|xoxp-|xoxa-|" +
		"xoxr-|xoxs-|xoxe-|xoxc-|xapp-1-|sk_live_|sk_test_|rk_live_|rk_test_|whsec_|AIza|GOCSPX-|pypi-Ag|dop_v1_|doo_v1_|shpat_|shpss_|" +
		"dckr_pat_|lin_api_|tskey-|AGE-SECRET-KEY-1|sq0atp-|sq0csp-|PMAK-|NRAK-|sntrys_|xkeysib-|sb_secret_|pscale_pw_|pscale_tkn_"
	// shared prefixes also start ordinary names, so a long run of letters and digits must follow.
	shared    = "sk-|npm_|hf_|gsk_|xai-|pplx-|r8_|sbp_|ntn_|glsa_|glc_|ATATT|dapi|pul-|rubygems_|nvapi-|figd_"
	wordStart = `(?:\b|\\[nrt]|%3D)`

	keyLabel = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?(?:-----)?`
	keyChar  = `[A-Za-z0-9+/=]`
	// keyGap stands between the lines of a key: line ends, diff marks, line numbers and armor headers.
	keyGap = `(?:[\s>+"',#-]|\\[nr]|\d+[\t:→]|[A-Z][\w-]+: (?:-?[\w ,.])*)+`

	argument    = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'\x60;|<-][^\s"'\x60]*))`
	sameCommand = `(?:[^\n;|&]|&\w|; ?\w+=|\\\r?\n)*?`
	// readsSecret is a command that takes a secret on its standard input.
	readsSecret = `(?:sudo(?: -\w+)* -[a-z]*S|--password-stdin|--with-token|--passphrase-fd|chpasswd|passwd --stdin|secret (?:set|put|create)|kinit)`
	readerHints = "sudo|-stdin|--with-token|--passphrase-fd|chpasswd|secret set|secret put|secret create|kinit"
)

var rules = [...]rule{
	// Private keys: whole, then with the end or the beginning cut off.
	{"PRIVATE KEY", pattern{source: `(-----BEGIN ` + keyLabel + `(?:-{0,4}[^-])*-{5,}END ` + keyLabel + `)`}, words},
	{"PRIVATE KEY", pattern{source: `(?m)(-----BEGIN ` + keyLabel + `(?:` + keyGap + keyChar + `{20,})+(?:` + keyGap + keyChar + `+(?:=|$))?)`}, words},
	{"PRIVATE KEY", pattern{source: `(?m)((?:^` + keyChar + `+\s+)?(?:` + keyChar + `{20,}` + keyGap + `)+(?:` + keyChar + `+` + keyGap + `)?-----END ` + keyLabel + `)`}, words},

	// Tokens.
	{issued, pattern{source: `(?:_|` + wordStart + `)((?:` + issued + `)[\w-]{8,})`}, mixed},
	{shared + "|hvs.|ya29.|SG.|dp.", pattern{source: wordStart + `((?:` + shared + `|(?:hvs|ya29|SG|dp\.[sp]t)\.)(?:[\w-]{0,16}[_.-])?[A-Za-z0-9]{20}(?:\.?[\w-])*)`}, random},
	{"AKIA|ASIA", pattern{source: `(?:_|` + wordStart + `)(A[KS]IA[A-Z0-9]{16})\b`}, words},
	{"eyJ", pattern{source: wordStart + `(eyJ[\w-]{7,}\.[\w-]{3,}(?:\.[\w-]+)*)`}, words},
	{":AA", pattern{source: `(\d{8,10}:AA[\w-]{30,})`}, words}, // Telegram

	// URLs. A pasted password may hold an @ or a slash, but a port followed by a path is none.
	{"://", pattern{source: `https?://([\w%+=~-]{8,})(?::(?:x-oauth-basic)?)?@`}, mixed},
	{"://", pattern{source: `https?://([\w-]{20,}):[\w-]+@`}, random},
	{"://", pattern{source: `://(?:\[redacted\]|[^\s"'\x60:/\[]*):(\d+|\d*[^\s"'\x60\d/?,@](?:/?[^\s"'\x60/@])*(?:@[^\s"'\x60/?#,@]+)*)@`}, words},
	{"@tcp(|jdbc:", pattern{source: `(?:\w:([^\s"':]+)@tcp\(|:thin:\w+/([^\s"'@:]+)@)`}, words},
	{"hooks.|/webhook", pattern{source: `(?:hooks\.slack\.com/[a-z]+|hooks\.zapier\.com/hooks/catch|discord(?:app)?\.com/api/webhooks|\.office\.com/webhook\w*)/([\w/@-]+)`}, mixed},

	// Headers.
	{"uthorization|UTHORIZATION", pattern{source: `(?i)authorization[\\"'\] ]*[:=,][>= \\"'\x60]*(?:bearer|basic|token|api-?key|bot|negotiate|ntlm) +([\w+/=~-]+(?:[.:|][\w+/=~-]+)*)`}, words},
	{"earer ", pattern{source: `\b[Bb]earer +([\w+/=~-]{8,}(?:\.[\w+/=~-]+)*)`}, mixed},
	{"ookie|curl ", pattern{source: `(?:[Cc]ookie\\?["']?: *\\?["']?|(?:--cookie| -b)[ =]["']?)([\w.-]+=[^\s"'\x60\\;]+(?:; ?[^\s"'\x60\\;]+)*)`}, words},

	// Commands and files that take a password by its position.
	{"curl", pattern{source: `\bcurl\b` + sameCommand + `\s(?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =]+)(?:"[^\s":]*:([^"\n]+)"|'[^\s':]*:([^'\n]+)'|[\w.@$\\{}-]*:` + argument + `|["']?([\w-]{16,}):)`}, words},
	{"mysql|mariadb", pattern{source: `\b(?:mysql|mariadb)[a-z-]*\b` + sameCommand + `\s-p` + argument}, words},
	{" -p ", pattern{source: `\s(?:-u|--user(?:name)?)[ =][^\s:]+ +-p +["']?(\d*[A-Za-z][^\s"'/:]*)(?:["'\s]|$)`}, mixed},
	{"smbclient|lftp|http ", pattern{source: `\b(?:smbclient|lftp|http)\b` + sameCommand + `\s-[Uua] +[\w.@\\/-]+[%,:]` + argument}, words},
	{"vault login|ssh-keygen|-SecureString", pattern{source: `\b(?:vault login|ssh-keygen(?: +-?[\w~/.@]+)* +-[NP]|ConvertTo-SecureString(?: -String)?) +` + argument}, mixed},
	{":5432:", pattern{source: `(?m)^[\w.*-]+:5432:[\w*-]+:[\w-]+:(\S+)`}, words}, // .pgpass
	{"sshpass", pattern{source: `\bsshpass +-p *` + argument}, words},
	{"redis-cli", pattern{source: `\bredis-cli\b` + sameCommand + `\s(?:-a|AUTH) +` + argument}, words},
	{" login|mongo", pattern{source: `\b(?:(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?)\b` + sameCommand + `\s-p[ =]*` + argument}, words},
	{"sqlcmd|mosquitto_|zip ", pattern{source: `\b(?:sqlcmd|mosquitto_[ps]ub|unzip|zip)\b` + sameCommand + `\s-P *` + argument}, words},
	{"ldap", pattern{source: `\bldap[a-z]+\b` + sameCommand + `\s-w +` + argument}, words},
	{"htpasswd", pattern{source: `\bhtpasswd +-[a-zA-Z]*b[a-zA-Z]* +\S+ +\S+ +` + argument}, words},
	{"secret set", pattern{source: `\bgh secret set\b` + sameCommand + `\s(?:-b|--body)[ =]*` + argument}, words},
	{readerHints, pattern{source: `\b(?:echo|printf)(?: +-\w+| +["']?%s\S*)* +` + argument + ` *\|` + sameCommand + readsSecret}, words},
	{"<<<", pattern{source: readsSecret + sameCommand + `<<< *` + argument}, words},
	{"machine |default login", pattern{source: `\b(?:machine \S+|default)\s+login \S+\s+password +` + argument}, words},
	{"IDENTIFIED|identified ", pattern{source: `(?i)\bidentified (?:with \w+ )?by +(?:'([^'\n]+)'|(?-i:([a-zA-Z]+\d\w*);))`}, words},

	// Prose, and a user with a password.
	{" password", pattern{source: `\s["'\x60]?([^\s"'\x60]{6,})["'\x60]? (?:as|is) (?:the|my|your) (?:\w+ )?password\b`}, mixed},
	{"assword:", pattern{source: `(?m)[Pp]assword:\s*\n\s*([\w!@#$%^&*+-]{6,})\r?$`}, mixed},
	{"creds|redentials|ogin", pattern{source: `(?i)\b(?:creds|credentials|login)(?::| are| is| with) [\w.@-]+(?: / |:)([\w!@#$%^&*+-]{6,})`}, mixed},
	{"auth|Auth|login(", pattern{source: `(?:[Aa]uth ?=? ?|login)\(["'][^"'\n]+["'], *["']([^"'\n]+)["']\)`}, mixed},
}

func (r *rule) apply(s string) string {
	if !anyOf(s, r.hints, strings.Contains) {
		return s
	}
	var found []span
	for _, match := range r.get().FindAllStringSubmatchIndex(s, -1) {
		group := match[2:]
		for group[0] < 0 {
			group = group[2:]
		}
		if shapeOf(s[group[0]:group[1]]) >= r.least {
			found = append(found, span{group[0], group[1]})
		}
	}
	return hide(s, found)
}
