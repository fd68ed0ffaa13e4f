package bench

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// A row holds the samples of one side, and those of the side that it is held against.
type row struct {
	name, against string
	own, base     []time.Duration
	// limit is the highest ratio allowed. Zero is none.
	limit float64
}

var table []row

func record(b *testing.B, r row) {
	table = append(table, r)
	if r.over() {
		b.Errorf("%.2f times %s, and the limit is %.2f", r.ratio(), r.against, r.limit)
	}
}

func median(samples []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func (r row) ratio() float64 { return float64(median(r.own)) / float64(median(r.base)) }

func (r row) over() bool { return r.limit > 0 && r.ratio() > r.limit }

func (r row) String() string {
	limit := "-"
	if r.limit > 0 {
		limit = fmt.Sprintf("%.2f", r.limit)
	}
	if r.over() {
		limit += " OVER"
	}
	return fmt.Sprintf("%s\t%d\t%.2f\t%s\t%.2f\t%.2f\t%s", strings.TrimPrefix(r.name, "Benchmark"), len(r.own),
		median(r.own).Seconds()*1000, r.against, median(r.base).Seconds()*1000, r.ratio(), limit)
}

func printTable(out io.Writer) {
	if len(table) == 0 {
		return
	}
	text := fmt.Sprintf("\n%s, %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	text += "row\tsamples\tms\tagainst\tms\tratio\tlimit\n"
	for _, r := range table {
		text += r.String() + "\n"
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(w, text)
	_ = w.Flush()
}
