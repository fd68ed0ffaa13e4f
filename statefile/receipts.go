package statefile

import "github.com/hookmgr/hookmgr/policy/mail"

// PutReceipt stores a final receipt, where it outlives its session.
func (st Store) PutReceipt(r mail.Worded) error {
	return replace(st.path(receiptsDir, r.ID+stateSuffix), encode(r), false)
}

// Receipt returns a message's final receipt, if it has one.
func (st Store) Receipt(id string) (r mail.Worded, found bool, err error) {
	if mail.IsID(id) {
		_, err = readJSON(st.path(receiptsDir, id+stateSuffix), &r)
	}
	return r, err == nil && r.ID != "", err
}
