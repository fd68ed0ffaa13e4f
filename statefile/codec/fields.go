// Package codec reads and writes hookmgr's own structs as JSON, by their `json` tags.
//
// encoding/json prepares every type that a value could hold before it starts, which costs a hook a
// third of a process start. This package looks only at the types that a value does hold. It covers
// structs, pointers, slices, strings, integers, booleans and time.Time, and writes times in UTC.
package codec

import (
	"reflect"
	"strings"
	"sync"
	"time"
)

type field struct {
	name string
	// optional leaves the field out when it is zero or empty.
	optional bool
}

var layouts struct {
	sync.RWMutex
	of map[reflect.Type][]field
}

func fieldsOf(t reflect.Type) []field {
	layouts.RLock()
	fields, known := layouts.of[t]
	layouts.RUnlock()
	if known {
		return fields
	}
	fields = make([]field, t.NumField())
	for i := range fields {
		fields[i].name, _, fields[i].optional = strings.Cut(t.Field(i).Tag.Get("json"), ",")
	}
	layouts.Lock()
	defer layouts.Unlock()
	if layouts.of == nil {
		layouts.of = map[reflect.Type][]field{}
	}
	layouts.of[t] = fields
	return fields
}

// asTime returns the time that an addressable struct is, if it is one.
func asTime(v reflect.Value) (*time.Time, bool) {
	if v.Type() != reflect.TypeFor[time.Time]() {
		return nil, false
	}
	return (*time.Time)(v.Addr().UnsafePointer()), true
}
