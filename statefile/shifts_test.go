package statefile

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// fill gives every field a value. A type that holds itself is filled once.
func fill(v reflect.Value, within map[reflect.Type]bool) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		if !within[v.Type().Elem()] {
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem(), within)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), within)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{"x": "x"}))
	case reflect.Struct:
		if at, ok := v.Addr().Interface().(*time.Time); ok {
			*at = time.Date(2027, 1, 2, 23, 0, 0, 0, time.UTC)
			return
		}
		within[v.Type()] = true
		for i := range v.NumField() {
			fill(v.Field(i), within)
		}
		delete(within, v.Type())
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

// opensWhole holds a type to a file of a released format. -update writes only a file that is missing.
func opensWhole[T any](t *testing.T, name string) {
	var value T
	path := "../testdata/state/v2/" + name
	if _, err := os.Stat(path); *update && err != nil {
		var filled T
		fill(reflect.ValueOf(&filled).Elem(), map[reflect.Type]bool{})
		write(t, path, gjson.GetBytes(encode(filled), "@pretty").Raw)
	}
	must(t, decode([]byte(read(t, path)), &value))
	whole(t, path, &value)
}

func TestStoredShiftsAndRequestsOpenWhole(t *testing.T) {
	opensWhole[shift.Shift](t, "shift.json")
	opensWhole[shift.Inputs](t, "inputs.json")
	opensWhole[shift.Worker](t, "session-worker.json")
	opensWhole[approval.List](t, "session-requests.json")
}

func TestDamagedShiftComesBackFromItsCopy(t *testing.T) {
	st := newStore(t)
	_, err := st.EditShift("shop", func(s *shift.Shift) error { s.Workers = 3; return nil })
	must(t, err)
	path := st.ShiftPath("shop", shiftFile)
	stored := read(t, path)

	write(t, path, "{ damaged")
	if s, err := st.Shift("shop"); err != nil || s.Workers != 3 {
		t.Errorf("got %+v, %v", s, err)
	}
	write(t, path, strings.Replace(stored, `"version":1`, `"version":2`, 1))
	if _, err := st.EditShift("shop", func(*shift.Shift) error { return nil }); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer shift gives %v", err)
	}
}
