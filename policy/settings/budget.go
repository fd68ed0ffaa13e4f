package settings

import (
	"cmp"
	"strings"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// HandoverRequests is what a last handover takes: reading the file, writing it, and ending the turn.
const HandoverRequests = 3

// Spent is an amount of work.
type Spent struct {
	Tokens int64       `json:"tokens,omitempty"`
	Cycles int64       `json:"cycles,omitempty"`
	Money  meter.Money `json:"microdollars,omitempty"`
}

// Plus is the sum of two amounts, and Minus their difference.
func (s Spent) Plus(o Spent) Spent {
	return Spent{s.Tokens + o.Tokens, s.Cycles + o.Cycles, s.Money + o.Money}
}

func (s Spent) Minus(o Spent) Spent { return s.Plus(Spent{-o.Tokens, -o.Cycles, -o.Money}) }

// String writes the measures that are not zero.
func (s Spent) String() string {
	var parts []string
	if s.Money != 0 {
		parts = append(parts, s.Money.String())
	}
	if s.Cycles != 0 {
		parts = append(parts, plain.Count(s.Cycles, "cycle"))
	}
	if s.Tokens != 0 || len(parts) == 0 {
		parts = append(parts, clock.Tokens(s.Tokens)+" tokens")
	}
	return strings.Replace(strings.Join(parts, " and "), " and ", ", ", max(len(parts)-2, 0))
}

// Budget limits the work done since it was set. A measure that is not limited is absent from Limit.
type Budget struct {
	Limit Spent `json:"limit"`
	From  Spent `json:"from,omitzero"`
}

// Used is how much of a goal's spending counts against the budget.
func (b *Budget) Used(spent Spent) Spent { return spent.Minus(b.From) }

// MoneyLeft is nil if money is not limited.
func (b *Budget) MoneyLeft(spent Spent) *meter.Money {
	if b == nil || b.Limit.Money == 0 {
		return nil
	}
	return new(b.Limit.Money - b.Used(spent).Money)
}

// UsedUp reports whether there is a budget, and a goal's spending has reached it. Of money, it keeps what the last
// handover takes at the price of a request.
func (b *Budget) UsedUp(spent Spent, price meter.Money) bool {
	if b == nil {
		return false
	}
	used, left := b.Used(spent), b.MoneyLeft(spent)
	return b.Limit.Tokens > 0 && used.Tokens >= b.Limit.Tokens || b.Limit.Cycles > 0 && used.Cycles >= b.Limit.Cycles ||
		left != nil && *left <= HandoverRequests*price
}

// Metered reports whether a limit depends on the status line's readings.
func (s Settings) Metered() bool { return s.Reserve > 0 || s.Budget.MoneyLeft(Spent{}) != nil }

// setBudget replaces the limit on one measure, counted from now, or with none given removes them all.
func (s *Settings) setBudget(limit, spent Spent) {
	b := *cmp.Or(s.Budget, &Budget{})
	switch s.Budget = &b; {
	case limit.Tokens > 0:
		b.Limit.Tokens, b.From.Tokens = limit.Tokens, spent.Tokens
	case limit.Cycles > 0:
		b.Limit.Cycles, b.From.Cycles = limit.Cycles, spent.Cycles
	case limit.Money > 0:
		b.Limit.Money, b.From.Money = limit.Money, spent.Money
	default:
		s.Budget = nil
	}
}

// RestartBudget makes the budget count from the start of a new goal.
func (s *Settings) RestartBudget() {
	if s.Budget != nil {
		s.Budget = &Budget{Limit: s.Budget.Limit}
	}
}
