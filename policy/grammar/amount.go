package grammar

import (
	"math"
	"strconv"
	"strings"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	dollars = `(?:(?:us ?)?\\?\$|usd|(?:us )?dollars?|bucks?)`
	scale   = `(?:thousand|million|billion|k|m|b)`
)

func budget(w words, _ Context) (Command, error) {
	amount := w[1:].after("of").before("at most|max")
	b := Budget{
		// "5M" and "500k" can only be tokens; "200" could be either.
		Tokens: quantity(amount.inside(`(.*) tokens?|(.*`+scale+`)`), 1),
		Cycles: quantity(amount.inside(`(.*) cycles?`), 1),
		Cents:  quantity(amount.inside(`(.*) cents?`), 1) + quantity(amount.inside(dollars+` ?(.*?) ?`+dollars+`?|(.*?) ?`+dollars), 100),
	}
	if b != (Budget{}) {
		return b, nil
	}
	if !amount.attempt() && (!amount.numeric() || !amount.is(`.* (tokens?|cycles?)|(\S+ )?\S*`+dollars+`.*`)) {
		return nil, nil
	}
	hint := "give one amount above zero with its unit, like `budget 20usd`, `budget 5M tokens` or `budget 200 cycles`, or `budget off`"
	if amount.is(`[\d.]*`) {
		hint += ". A shell turns $20 into 0, so write 20usd there"
	}
	return nil, refuse(w, hint)
}

// reserve reads a share of the subscription. A bare number is a percentage.
func reserve(w words, _ Context) (Command, error) {
	share := w[1:].after("of").before("percent|per cent|pct|%")
	if n, ok := clock.Count(strings.TrimSuffix(share.String(), "%")); ok && n >= 1 && n <= 95 {
		return Reserve{Percent: n}, nil
	}
	if share.attempt() {
		return nil, refuse(w, "type a whole share from 1% to 95%, like `reserve 30%`, or `reserve off`")
	}
	return nil, nil
}

const minMargin, maxMargin = 20_000, 400_000

// handoverAt reads the margin. A small bare number is thousands.
func handoverAt(w words, _ Context) (Command, error) {
	amount := w[1:].before("tokens")
	n := quantity(amount.String(), 1)
	if n < 1000 && !amount.is(".*"+scale) {
		n *= 1000
	}
	if n < minMargin || n > maxMargin {
		return nil, refuse(w, "the margin is 20k to 400k tokens, like `handover-at 50k`")
	}
	return HandoverAt{Tokens: n}, nil
}

// maxQuantity keeps every count exact as a float64 and far from overflow.
const maxQuantity = 1e15

// quantity reads "200", "ten", "500k", "1,5M", "5 million" or "5,000,000", times parts. It is 0
// unless that is a whole number.
func quantity(s string, parts float64) int64 {
	m := plain.Pattern(`^(?:([\d.,_]+)|(` + clock.CountPattern + `)) ?(` + scale + `?)$`).FindStringSubmatch(s)
	if m == nil {
		return 0
	}
	number, mark := m[1], "."
	if n, ok := clock.Count(m[2]); ok {
		number = strconv.Itoa(n)
	} else if plain.Pattern(`^[^,_]*([,_][^,_]{3})*$`).MatchString(number) {
		mark = "" // it parts thousands
	}
	n, err := strconv.ParseFloat(strings.NewReplacer(",", mark, "_", mark).Replace(number), 64)
	n *= parts * map[string]float64{"": 1, "k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "billion": 1e9}[m[3]]
	if err != nil || n > maxQuantity || math.Abs(n-math.Round(n)) > 1e-3 {
		return 0
	}
	return int64(math.Round(n))
}
