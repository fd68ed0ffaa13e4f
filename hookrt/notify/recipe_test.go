package notify

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/config"
)

func TestTheManualsSlackRecipe(t *testing.T) {
	jq, err := exec.LookPath("jq")
	if err != nil {
		t.Skip("needs jq")
	}
	page, _ := os.ReadFile("../../docs/alerts.md")
	_, recipe, _ := strings.Cut(string(page), "## Slack")
	_, recipe, _ = strings.Cut(recipe, "alert-command '")
	recipe, _, _ = strings.Cut(recipe, "'\n")

	dir := scratch(t)
	curl := "#!/bin/sh\nwhile [ \"$1\" != --data-raw ]; do shift; done; printf %s \"$2\" >body\n"
	if os.Symlink(jq, filepath.Join(dir, "jq")) != nil || os.WriteFile(filepath.Join(dir, "curl"), []byte(curl), 0o700) != nil {
		t.Fatal("the stand-ins were not made")
	}
	if err := Command(config.Config{AlertCommand: recipe}, alert.Notice{Title: "hookmgr: shop", Text: `<!channel> & "$(x)"`}); err != nil {
		t.Fatal(err)
	}
	body, _ := os.ReadFile(filepath.Join(dir, "body"))
	if got := gjson.ParseBytes(body); got.Get("text").Str != `hookmgr: shop: &lt;!channel&gt; &amp; "$(x)"` ||
		got.Get("blocks.0.text.text").Str != `hookmgr: shop: <!channel> & "$(x)"` || got.Get("blocks.0.text.type").Str != "plain_text" {
		t.Errorf("got %s", body)
	}
}
