package grammar

import "strings"

// heldMessage reads the argument of release or drop. Both are common verbs, so
// only a missing or malformed id is a near miss.
func heldMessage(verb string, args words) (Command, error) {
	id := args.String()
	hex, isID := strings.CutPrefix(id, "m-")
	switch {
	case id == "all":
		id = ""
	case isID && len(hex) == 8 && strings.Trim(hex, "0123456789abcdef") == "":
	case id == "", isID && (len(args) == 1 || strings.HasPrefix(args[1], "m-")):
		return nil, refuse(append(words{verb}, args...), "give one id that `held` lists, like m-1a2b3c4d, or `all`")
	default:
		return nil, nil
	}
	if verb == "drop" {
		return Drop{ID: id}, nil
	}
	return Release{ID: id}, nil
}
