package screen

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const gap = "  "

type column struct {
	title string
	// least is how narrow the column may get when room is short. With 0 it is never cut.
	least int
	path  bool
}

type cell struct {
	style style
	text  string
}

// table adds a row of titles and the rows, and calls under after each. The widest column that may be
// cut gives way first; on a screen too narrow even then, the last columns are left out.
func (s *sheet) table(columns []column, rows [][]cell, under func(row int)) {
	titles, widths := make([]cell, len(columns)), make([]int, len(columns))
	for i, c := range columns {
		titles[i], widths[i] = cell{dim, c.title}, len(c.title)
		for _, row := range rows {
			widths[i] = max(widths[i], displaywidth.String(fit(row[i].text, s.Width)))
		}
	}
	widths = squeeze(columns, widths, s.Width)
	add := func(row []cell) {
		parts := make([]string, len(widths))
		for i, width := range widths {
			cut := fit
			if columns[i].path {
				cut = fitEnd
			}
			text := cut(row[i].text, width)
			parts[i] = s.paint(row[i].style, text) + pad(text, width)[len(text):]
		}
		s.line(strings.Join(parts, gap))
	}
	add(titles)
	for i, row := range rows {
		add(row)
		under(i)
	}
}

func squeeze(columns []column, widths []int, room int) []int {
	for {
		total, widest := len(gap)*(len(widths)-1), -1
		for i, width := range widths {
			total += width
			if least := columns[i].least; least > 0 && width > least && (widest < 0 || width >= widths[widest]) {
				widest = i
			}
		}
		switch {
		case total <= room:
			return widths
		case widest >= 0:
			widths[widest]--
		case len(widths) > 1:
			widths = widths[:len(widths)-1]
		default:
			return widths
		}
	}
}
