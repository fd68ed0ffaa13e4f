package address

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

var sessions = []Candidate{
	{ID: "aaaa1111-01", Repo: "shop", Root: "/src/shop", Cwd: "/src/shop", Live: true},
	{ID: "aaaa1111-02", Name: "Checkout", Repo: "shop", Root: "/src/shop-fix", Cwd: "/src/shop-fix/web", Live: true},
	{ID: "bbbb2222-01", Name: "billing", Repo: "api", Root: "/src/api", Cwd: "/src/api"},
	{ID: "cccc3333-01", Repo: "api", Root: "/src/api", Cwd: "/src/api", Live: true},
	{ID: "db004444-01", Name: "notes", Cwd: "/home/dev/Größe", Live: true},
	{ID: "eeee5555-01", Cwd: "/home/dev/notes", Live: true},
}

func TestResolve(t *testing.T) {
	for _, tt := range []struct {
		name, query string
		sending     bool
		want        int
	}{
		{"the caller", "Self", false, 0},
		{"an id prefix", "#BB", false, 2},
		{"a full id", "aaaa1111-02", false, 1},
		{"a name", " checkout ", false, 1},
		{"a name before a folder", "notes", false, 4},
		{"the name of a dead session", "billing", false, 2},
		{"live before dead", "API", false, 3},
		{"a worktree's folder", "shop-fix/", false, 1},
		{"the working folder", "web", false, 1},
		{"a folder in another case", "grÖße", false, 4},
		{"the repository, less the sender", "shop", true, 1},
		{"a prefix of a name", "che", false, 1},
		{"a bare id prefix", "cccc", false, 3},
		{"a checkout's path", "/src/shop/", false, 0},
		{"a path inside a checkout", "/src/shop-fix/docs/x", false, 1},
		{"a folder's path", "/home/dev/NOTES", false, 5},
	} {
		if got, err := Resolve(tt.query, sessions, sessions[0].ID, tt.sending); err != nil || got != sessions[tt.want] {
			t.Errorf("%s: got %s, %v; want %s", tt.name, got.ID, err, sessions[tt.want].ID)
		}
	}
}

func TestWhichMatchWins(t *testing.T) {
	dead := func(name, folder string) Candidate { return Candidate{Name: name, Cwd: "/src/" + folder} }
	live := func(name, folder string) Candidate { return Candidate{Name: name, Cwd: "/src/" + folder, Live: true} }
	preferred := func(c Candidate) Candidate { c.Preferred = true; return c }
	for _, tt := range []struct {
		name, query   string
		winner, loser Candidate
	}{
		{"a folder over a preferred prefix", "api", live("api-7c", "api"), preferred(live("", "api-gateway"))},
		{"a dead folder over a live prefix", "api", dead("", "api"), preferred(live("", "api-gateway"))},
		{"a live folder over a dead name", "ledger", live("ledger-4e", "ledger"), preferred(dead("ledger", "ledger"))},
		{"a live folder over a dead name elsewhere", "ledger", live("", "ledger"), dead("ledger", "books")},
		{"a live prefix over a dead one", "led", live("", "ledger"), preferred(dead("ledger", "ledger"))},
		{"a live path over a dead one", "/src/api", live("", "api"), preferred(dead("", "api"))},
		{"a dead short id over a live name", "aaaa1111", dead("", "x"), live("aaaa1111", "y")},
		{"a name over a preferred folder", "api", live("api", "x"), preferred(live("", "api"))},
		{"a name over its folder", "api", live("api", "api"), live("api-7c", "api")},
		{"preferred in one folder", "api", preferred(live("api-7c", "api")), live("api-4e", "api")},
		{"preferred over the folder's namesake", "api", preferred(live("api-7c", "api")), live("api", "api")},
		{"preferred among the dead", "api", preferred(dead("api", "api")), dead("api", "api")},
		{"preferred among prefixes", "ap", preferred(live("", "api")), live("", "app")},
	} {
		tt.winner.ID, tt.loser.ID = "aaaa1111-01", "bbbb2222-01"
		for _, all := range [][]Candidate{{tt.winner, tt.loser}, {tt.loser, tt.winner}} {
			if got, err := Resolve(tt.query, all, "", false); err != nil || got != tt.winner {
				t.Errorf("%s: got %+v, %v", tt.name, got, err)
			}
		}
	}
}

func TestNames(t *testing.T) {
	for word, want := range map[string]bool{
		"billing": true, "CHECKOUT": true, "api": true, "web/": true, "shop": true, "bbbb2222": true, "#bbbb2222": true, "bbbb2222-01": true,
		"": false, "/": false, "#": false, "bill": false, "bbbb": false, "self": false, "größe": false, "db004444": false,
	} {
		if got := Names(word, sessions, "db004444-01"); got != want {
			t.Errorf("%q: got %v", word, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	self := sessions[0].ID
	for _, tt := range []struct {
		query   string
		all     []Candidate
		self    string
		sending bool
		is      error
		says    string
	}{
		{"shop", sessions, "", false, ErrAmbiguous, "\n  #aaaa1111-01  /src/shop\n  #aaaa1111-02  Checkout  /src/shop-fix/web"},
		{"#aaaa", sessions, "", false, ErrAmbiguous, "leave out the #"},
		{"nowhere", sessions, "", false, ErrNoMatch, "#bbbb2222  billing  /src/api  (gone)"},
		{"db", sessions, "", false, ErrNoMatch, `"db"`},
		{"/src", sessions, "", false, ErrNoMatch, `"/src"`},
		{"shop", nil, "", false, ErrNoMatch, "hookmgr install"},
		{"shop", sessions[:1], self, true, ErrNoMatch, "but the sender itself; there is no other session"},
		{"shop", []Candidate{sessions[0], {ID: "ffff", Name: "shop-admin", Live: true}}, self, true, ErrNoMatch, "but the sender itself"},
		{self, sessions, self, true, ErrNoMatch, "but the sender itself"},
		{"self", sessions, "", false, ErrNoMatch, "outside a session"},
		{"self", sessions, "ffff", false, ErrNoMatch, "hookmgr doctor"},
		{"self", sessions, self, true, nil, "cannot send to itself"},
		{"", sessions[:1], "", false, nil, "no session was named"},
		{"#", sessions[:1], "", false, nil, "no session was named"},
	} {
		_, err := Resolve(tt.query, tt.all, tt.self, tt.sending)
		if err == nil || tt.is != nil && !errors.Is(err, tt.is) || !strings.Contains(err.Error(), tt.says) {
			t.Errorf("%q: got %v, want %v with %q", tt.query, err, tt.is, tt.says)
		}
	}
}

func TestEveryListedHandleResolves(t *testing.T) {
	for _, c := range sessions {
		h := handle(c, sessions)
		for _, query := range []string{h, "#" + h} {
			if got, err := Resolve(query, sessions, "", false); err != nil || got != c {
				t.Errorf("%q: got %s, %v; want %s", query, got.ID, err, c.ID)
			}
		}
	}
}

func TestTheListIsCapped(t *testing.T) {
	var many []Candidate
	for i := range 100 {
		many = append(many, Candidate{ID: fmt.Sprintf("%08d", i), Name: "worker\x1b[2J\n", Live: true})
	}
	_, err := Resolve("worker", many, "", false)
	if got := err.Error(); strings.Count(got, "\n") != maxListed+1 || !strings.Contains(got, "and 92 more") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

func FuzzResolve(f *testing.F) {
	for _, query := range []string{"self", "#aa", "/src/shop/../api", "sho"} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		if got, err := Resolve(query, sessions, sessions[0].ID, true); got == sessions[0] || (err == nil) == (got.ID == "") {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
