package codec

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// ErrSyntax says that a text is not JSON.
var ErrSyntax = errors.New("it is not valid JSON")

// Decode fills a value from JSON, and passes over keys that it does not know. The value's strings
// may share memory with the text.
func Decode[T any](text string, value *T) error {
	if !gjson.Valid(text) {
		return ErrSyntax
	}
	return decodeValue(gjson.Parse(text), reflect.ValueOf(value).Elem())
}

func decodeValue(r gjson.Result, v reflect.Value) error {
	switch kind := v.Kind(); {
	case r.Type == gjson.Null:
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return decodeValue(r, v.Elem())
	case kind == reflect.String && r.Type == gjson.String:
		v.SetString(r.Str)
	case kind == reflect.Bool && r.IsBool():
		v.SetBool(r.Bool())
	case v.CanInt() && r.Type == gjson.Number:
		n, err := strconv.ParseInt(r.Raw, 10, v.Type().Bits())
		if err != nil {
			return mismatch(r, v)
		}
		v.SetInt(n)
	case v.CanUint() && r.Type == gjson.Number:
		n, err := strconv.ParseUint(r.Raw, 10, v.Type().Bits())
		if err != nil {
			return mismatch(r, v)
		}
		v.SetUint(n)
	case kind == reflect.Slice && r.IsArray():
		return decodeSlice(r, v)
	case kind == reflect.Struct:
		return decodeStruct(r, v)
	default:
		return mismatch(r, v)
	}
	return nil
}

func decodeSlice(r gjson.Result, v reflect.Value) (err error) {
	v.SetZero()
	r.ForEach(func(_, item gjson.Result) bool {
		n := v.Len()
		v.Grow(1)
		v.SetLen(n + 1)
		err = decodeValue(item, v.Index(n))
		return err == nil
	})
	return err
}

func decodeStruct(r gjson.Result, v reflect.Value) (err error) {
	if t, ok := asTime(v); ok {
		*t, err = time.Parse(time.RFC3339Nano, r.Str)
		return err
	}
	if !r.IsObject() {
		return mismatch(r, v)
	}
	fields := fieldsOf(v.Type())
	r.ForEach(func(key, value gjson.Result) bool {
		for i := range fields {
			if fields[i].name == key.Str {
				if err = decodeValue(value, v.Field(i)); err != nil {
					err = fmt.Errorf("%s: %w", key.Str, err)
				}
				break
			}
		}
		return err == nil
	})
	return err
}

func mismatch(r gjson.Result, v reflect.Value) error {
	want := "a whole number in range"
	switch v.Kind() {
	case reflect.String:
		want = "a text in quotes"
	case reflect.Bool:
		want = "true or false"
	case reflect.Slice:
		want = "a list"
	case reflect.Struct:
		want = "an object"
	}
	return fmt.Errorf("%.20s is not %s", r.Raw, want)
}
