package grammar

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hookmgr/hookmgr/policy/clock"
)

const (
	minMargin = 20_000
	maxMargin = 400_000

	maxReserve = 95

	// maxQuantity keeps every count exact as a float64 and far from overflow.
	maxQuantity = 1e15
)

func budget(args words) (Command, error) {
	line := append(words{"budget"}, args...)
	args = args.after("of").before("at most", "max")
	if n, ok := cents(args); ok && n > 0 {
		return Budget{Cents: n}, nil
	}
	tokens, cycles := args.before("tokens", "token"), args.before("cycles", "cycle")
	if n, ok := quantity(cycles); ok && n > 0 && len(cycles) < len(args) {
		return Budget{Cycles: n}, nil
	}
	// "5M" and "500k" can only be tokens; "200" could be either.
	if n, ok := quantity(tokens); ok && n > 0 && (len(tokens) < len(args) || scaled(tokens)) {
		return Budget{Tokens: n}, nil
	}
	if args.attempt() || args.numeric() && (len(tokens)+len(cycles) < 2*len(args) || dollars().MatchString(args[:2].String())) {
		hint := "give one amount above zero with its unit, like `budget 20usd`, `budget 5M tokens` or `budget 200 cycles`, or `budget off`"
		if strings.Trim(args.String(), "0123456789.") == "" {
			hint += ". A shell turns $20 into 0, so write 20usd there"
		}
		return nil, refuse(line, hint)
	}
	return nil, nil
}

var dollars = pattern(`(us ?)?\\?\$|usd|(us )?dollars?|bucks?`)

// cents reads "$12.50", "20usd", "twenty dollars" or "50 cents".
func cents(w words) (int64, bool) {
	if number := w.before("cents", "cent"); len(number) < len(w) {
		return quantity(number)
	}
	number := dollars().ReplaceAllString(w.String(), "")
	n, ok := quantityOf(strings.Fields(number), 100)
	return n, ok && number != w.String()
}

// reserve reads a share of the subscription. A bare number is a percentage.
func reserve(args words) (Command, error) {
	share := args.after("of").before("percent", "per cent", "pct", "%")
	n, ok := clock.Count(strings.TrimSuffix(share.String(), "%"))
	if ok && n >= 1 && n <= maxReserve {
		return Reserve{Percent: n}, nil
	}
	return nil, choices(append(words{"reserve"}, share...), "a whole share from 1% to 95%, like `reserve 30%`, or `reserve off`")
}

// handoverAt reads the margin. A small bare number is thousands.
func handoverAt(args words) (Command, error) {
	amount := args.before("tokens")
	n, ok := quantity(amount)
	if n < 1000 && !scaled(amount) {
		n *= 1000
	}
	if !ok || n < minMargin || n > maxMargin {
		return nil, refuse(append(words{"handover-at"}, args...), "the margin is 20k to 400k tokens, like `handover-at 50k`")
	}
	return HandoverAt{Tokens: n}, nil
}

// quantity reads a whole number: "200", "ten", "500k", "1,5M", "5 million",
// "5,000,000".
func quantity(w words) (int64, bool) { return quantityOf(w, 1) }

// quantityOf reads a number that is whole once it is multiplied by parts.
func quantityOf(w words, parts float64) (int64, bool) {
	number, scale := cutScale(w)
	if n, ok := clock.Count(number); ok {
		number = strconv.Itoa(n)
	}
	groups := strings.Split(strings.ReplaceAll(number, "_", ","), ",")
	if slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 }) {
		number = strings.Join(groups, ".")
	} else {
		number = strings.Join(groups, "")
	}
	if strings.Trim(number, "0123456789.") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(number, 64)
	if n *= scale * parts; err != nil || n > maxQuantity || math.Abs(n-math.Round(n)) > 1e-3 {
		return 0, false
	}
	return int64(math.Round(n)), true
}

func scaled(w words) bool {
	_, scale := cutScale(w)
	return scale > 1
}

func cutScale(w words) (number string, scale float64) {
	s := w.String()
	for _, unit := range [...]struct {
		suffix string
		scale  float64
	}{{"thousand", 1e3}, {"million", 1e6}, {"billion", 1e9}, {"k", 1e3}, {"m", 1e6}, {"b", 1e9}} {
		if number, ok := strings.CutSuffix(s, unit.suffix); ok {
			return strings.TrimSuffix(number, " "), unit.scale
		}
	}
	return s, 1
}
