package statefile

import "time"

// LastEntry returns the time of a journal's last entry, which is before every other if it has none.
func (st Store) LastEntry(journal string) time.Time {
	// Most entries are short.
	for _, size := range [...]int64{2 << 10, endSize} {
		if end, _ := st.readBack(journal, &Mark{}, size); len(end) > 0 {
			return end[len(end)-1].At
		}
	}
	return time.Time{}
}
