package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// CheckKeys names the first key of an object, or of the objects within it, that Decode would pass over.
// In a file that people edit, such a key is a mistake.
func CheckKeys[T any](text string) error { return checkKeys(gjson.Parse(text), reflect.TypeFor[T]()) }

func checkKeys(r gjson.Result, t reflect.Type) error {
	if t.Kind() != reflect.Struct || !r.IsObject() {
		return nil
	}
	var names []string
	for _, f := range fieldsOf(t) {
		names = append(names, f.name)
	}
	for key, value := range r.ForEach {
		i := slices.Index(names, key.Str)
		if i < 0 {
			return fmt.Errorf("%.40q is not a key. The keys there are: %s", key.Str, strings.Join(names, ", "))
		}
		if err := checkKeys(value, t.Field(i).Type); err != nil {
			return fmt.Errorf("%s: %w", key.Str, err)
		}
	}
	return nil
}
