package redact

import "strings"

// shortestToken is the shortest word that is looked at for a known prefix.
const shortestToken = 15

// distinct prefixes start nothing but a token, wherever in a word they stand.
var distinct = [...]string{
	"sk-ant-", "sk-proj-", "sk-svcacct-", "sk-or-v1-", // Anthropic, OpenAI, OpenRouter
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", // GitHub, GitLab
	"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-1-", // Slack
	"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", // Stripe
	"AIza", "GOCSPX-", // Google
	"pypi-Ag", "dop_v1_", "doo_v1_", "shpat_", "shpss_", "dckr_pat_", "lin_api_", "tskey-", "AGE-SECRET-KEY-1",
}

// common prefixes also start ordinary names, so random letters must follow.
var common = [...]string{"sk-", "npm_", "hf_", "gsk_", "xai-", "pplx-", "r8_", "sbp_", "ntn_", "glsa_", "ATATT"}

// token finds a provider's token in the word w.
func token(s string, w span) span {
	word := s[w.start:w.end]
	if at(s, w.end) == '.' {
		if p := dotted(s, w); p.found() {
			return p
		}
	}
	if len(word) < shortestToken {
		return span{}
	}
	for _, prefix := range &common {
		if strings.HasPrefix(word, prefix) && random(word[len(prefix):]) {
			return w
		}
	}
	for i := 0; len(word)-i >= shortestToken; i++ {
		// A token starts a word, or follows a separator or a URL's %3D.
		if i > 0 && alnum(word[i-1]) && (i != 2 || at(s, w.start-1) != '%') {
			continue
		}
		if issued(word[i:]) {
			return span{w.start + i, w.end}
		}
	}
	return span{}
}

func issued(s string) bool {
	for _, prefix := range &distinct {
		if s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return len(s) >= len(prefix)+8
		}
	}
	const awsKeyID = 20
	return (strings.HasPrefix(s, "AKIA") || strings.HasPrefix(s, "ASIA")) && len(s) >= awsKeyID &&
		every(s[:awsKeyID], func(c byte) bool { return upper(c) || digit(c) })
}

// random reports whether s has a run of letters and digits longer than words are.
func random(s string) bool {
	for i := 0; i < len(s); i++ {
		end := skip(s, i, alnum)
		if end-i >= 20 {
			return true
		}
		i = end
	}
	return false
}

// dotted finds the tokens whose parts are joined by dots: JWTs, and those of
// Google OAuth, SendGrid and Vault.
func dotted(s string, w span) span {
	second := 16
	switch word := s[w.start:w.end]; {
	case strings.HasPrefix(word, "eyJ") && len(word) >= 10:
		second = 3
	case word != "ya29" && word != "SG" && word != "hvs":
		return span{}
	}
	end := skip(s, w.end+1, wordByte)
	if end-w.end-1 < second {
		return span{}
	}
	for at(s, end) == '.' && wordByte(at(s, end+1)) {
		end = skip(s, end+1, wordByte)
	}
	return span{w.start, end}
}
