package page

import (
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/tests/sample"
)

func TestUntrustedTextStaysText(t *testing.T) {
	page := Render(sample.Long(200, sample.Hostile)) + Render(sample.LongShift(200, sample.Hostile))
	for _, raw := range []string{"<script", "<img", "\x1b", "\a", "\u202e", "%!"} {
		if strings.Contains(page, raw) {
			t.Errorf("the page holds %q", raw)
		}
	}
	if !strings.Contains(page, "&lt;script&gt;") || !strings.Contains(page, "決済の再試行を直す 👩‍💻") {
		t.Error("the text is not in the page")
	}
}

func TestPageLoadsNothing(t *testing.T) {
	page := Render(sample.Night()) + Render(sample.ShiftAndGoal())
	for _, reference := range []string{"<script", "<link", "src=", "url(", "@import", "://"} {
		if strings.Contains(page, reference) {
			t.Errorf("the page holds %q", reference)
		}
	}
}

func TestSizeIsBounded(t *testing.T) {
	page := Render(sample.Long(100_000, "a line of text about as long as the ones in a real journal "))
	t.Logf("%d bytes", len(page))
	if len(page) > 250<<10 || strings.Contains(page, "NaN") {
		t.Errorf("the page has %d bytes, or a figure that is no number", len(page))
	}
}

func TestPageHasEveryTaskThatWasBegun(t *testing.T) {
	page := Render(sample.LongShift(200, "part"))
	// A tenth are left waiting, and one is skipped.
	if rows, parked := strings.Count(page, "<tr><th><bdi>"), strings.Count(page, "&lt;instruction&gt;"); rows != 179 || parked != 9 {
		t.Errorf("the page has %d rows, and commands for %d parked tasks", rows, parked)
	}
}

func TestEmptyReportSaysWhatToDo(t *testing.T) {
	if page := Render(report.Report{At: sample.Morning()}); !strings.Contains(page, "/manage &lt;objective&gt;") {
		t.Error(page)
	}
}

func TestTicks(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Skip(err)
	}
	// The clocks go forward at 02:00 on this night.
	from := time.Date(2026, 3, 28, 22, 10, 0, 0, berlin)
	for length, want := range map[time.Duration]string{
		2 * time.Second:     "22:10:00 22:10:01 22:10:02",
		25 * time.Minute:    "22:10 22:15 22:20 22:25 22:30 22:35",
		5 * time.Hour:       "22:30 23:00 23:30 Mar 29 00:30 01:00 01:30 03:00 03:30 04:00",
		40 * 24 * time.Hour: "Apr 2 Apr 7 Apr 12 Apr 17 Apr 22 Apr 27 May 2 May 7",
	} {
		var labels []string
		for _, tick := range ticks(from, from.Add(length)) {
			labels = append(labels, tick.Text)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%s: got %s, want %s", length, got, want)
		}
	}
}
