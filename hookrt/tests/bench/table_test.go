package bench

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const (
	kB = 1000
	mB = 1000 * kB
)

// A row holds the samples of one benchmark, and those of its yardstick.
type row struct {
	name      string
	target    target
	own, base []sample
}

var table []row

func median(samples []sample) time.Duration {
	var walls []time.Duration
	for _, s := range samples {
		walls = append(walls, s.wall)
	}
	slices.Sort(walls)
	return (walls[len(walls)/2] + walls[(len(walls)-1)/2]) / 2
}

func (r row) ratio() float64 { return float64(median(r.own)) / float64(median(r.base)) }

func (r row) peak() (peak int64) {
	for _, s := range r.own {
		peak = max(peak, s.peak)
	}
	return peak
}

func (r row) share() float64 {
	var wall, processor time.Duration
	for _, s := range r.own {
		wall, processor = wall+s.wall, processor+s.processor
	}
	return float64(processor) / float64(wall)
}

func megabytes(bytes int64) float64 { return float64(bytes) / mB }

func (r row) cells() []string {
	var over []string
	judge := func(what, format string, value, limit float64) (shown, allowed string) {
		if limit == 0 {
			return fmt.Sprintf(format, value), "-"
		}
		if value > limit {
			over = append(over, what)
		}
		return fmt.Sprintf(format, value), fmt.Sprintf(format, limit)
	}
	cost, costLimit := judge("time", "%.2f", r.ratio(), r.target.ratio)
	if r.target.share > 0 {
		cost, costLimit = judge("time", "%.2f%%", 100*r.share(), 100*r.target.share)
	}
	peak, peakLimit := judge("memory", "%.1f", megabytes(r.peak()), megabytes(r.target.peak))
	ms := func(samples []sample) string { return fmt.Sprintf("%.2f", median(samples).Seconds()*1000) }
	return []string{r.name, fmt.Sprint(len(r.own)), ms(r.own), ms(r.base), cost, costLimit, peak, peakLimit, strings.Join(over, ", ")}
}

func printTable(out io.Writer) {
	if len(table) == 0 {
		return
	}
	text := fmt.Sprintf("\n%s, %s/%s, %d cores. The base is the empty Go program, unless the row names another. A %% is of one core.\n\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	text += "row\tsamples\tms\tbase ms\tratio\ttarget\tpeak MB\ttarget\tover in\n"
	for _, r := range table {
		text += strings.Join(r.cells(), "\t") + "\n"
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(w, text)
	_ = w.Flush()
}
