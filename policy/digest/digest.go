// Package digest fingerprints text.
package digest

import "hash/fnv"

// Digest is a short fingerprint of some text. It detects change and repetition, and protects nothing.
// It is never 0, which stands for no text.
type Digest uint32

// Of fingerprints the parts, in order.
func Of(parts ...string) Digest {
	h := fnv.New32a()
	for _, part := range parts {
		_, _ = h.Write([]byte(part))
		_, _ = h.Write([]byte{0})
	}
	return Digest(max(h.Sum32(), 1))
}
