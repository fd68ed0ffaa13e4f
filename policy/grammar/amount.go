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

	// maxQuantity keeps every count exact as a float64 and far from overflow.
	maxQuantity = 1e15
)

func budget(args words) (Command, error) {
	line := append(words{"budget"}, args...)
	args = args.after("of").before("at most", "max")
	tokens, cycles := args.before("tokens", "token"), args.before("cycles", "cycle")
	if n, ok := quantity(cycles); ok && n > 0 && len(cycles) < len(args) {
		return Budget{Cycles: n}, nil
	}
	// "5M" and "500k" can only be tokens; "200" could be either.
	if n, ok := quantity(tokens); ok && n > 0 && (len(tokens) < len(args) || scaled(tokens)) {
		return Budget{Tokens: n}, nil
	}
	if args.attempt() || args.numeric() && len(tokens)+len(cycles) < 2*len(args) {
		return nil, refuse(line, "give one amount above zero with its unit, like `budget 5M tokens` or `budget 200 cycles`, or `budget off`")
	}
	return nil, nil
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
func quantity(w words) (int64, bool) {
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
	if n *= scale; err != nil || n > maxQuantity || math.Abs(n-math.Round(n)) > 1e-3 {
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
