package codec

import (
	"reflect"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// Append appends the JSON of a value to dst.
func Append[T any](dst []byte, value *T) []byte {
	return appendValue(dst, reflect.ValueOf(value).Elem())
}

func appendValue(dst []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return gjson.AppendJSONString(dst, v.String())
	case kind == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case v.CanInt():
		return strconv.AppendInt(dst, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(dst, v.Uint(), 10)
	case kind == reflect.Struct:
		return appendStruct(dst, v)
	case v.IsNil():
		return append(dst, "null"...)
	case kind == reflect.Pointer:
		return appendValue(dst, v.Elem())
	}
	dst = append(dst, '[')
	for i := range v.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendValue(dst, v.Index(i))
	}
	return append(dst, ']')
}

func appendStruct(dst []byte, v reflect.Value) []byte {
	if t, ok := asTime(v); ok {
		return append(t.UTC().AppendFormat(append(dst, '"'), time.RFC3339Nano), '"')
	}
	dst = append(dst, '{')
	start := len(dst)
	for i, f := range fieldsOf(v.Type()) {
		value := v.Field(i)
		if f.optional && empty(value) {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = append(append(append(dst, '"'), f.name...), `":`...)
		dst = appendValue(dst, value)
	}
	return append(dst, '}')
}

func empty(v reflect.Value) bool {
	if v.Kind() == reflect.Slice {
		return v.Len() == 0
	}
	return v.IsZero()
}
