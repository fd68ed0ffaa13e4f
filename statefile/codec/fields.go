// Package codec reads and writes hookmgr's own structs as JSON, by their `json` tags.
//
// encoding/json prepares every type that a value could hold before it starts, which costs a hook a
// third of a process start. This package looks only at the types that a value does hold. It covers
// structs, pointers, slices, strings, integers, booleans and time.Time, and writes times in UTC.
package codec

import (
	"reflect"
	"strings"
	"sync/atomic"
	"time"
)

type field struct {
	name string
	// optional leaves the field out when it is zero or empty.
	optional bool
}

// layout is a struct type's fields, in a list of those that have been met. A list is enough for so
// few, and costs a short process less than a map.
type layout struct {
	of     reflect.Type
	fields []field
	next   *layout
}

var layouts atomic.Pointer[layout]

func fieldsOf(t reflect.Type) []field {
	first := layouts.Load()
	for l := first; l != nil; l = l.next {
		if l.of == t {
			return l.fields
		}
	}
	fields := make([]field, t.NumField())
	for i := range fields {
		fields[i].name, _, fields[i].optional = strings.Cut(t.Field(i).Tag.Get("json"), ",")
	}
	// If another goroutine came first, the type is added when it is next met.
	layouts.CompareAndSwap(first, &layout{t, fields, first})
	return fields
}

// asTime returns the time that an addressable struct is, if it is one.
func asTime(v reflect.Value) (*time.Time, bool) {
	if v.Type() != reflect.TypeFor[time.Time]() {
		return nil, false
	}
	return (*time.Time)(v.Addr().UnsafePointer()), true
}
