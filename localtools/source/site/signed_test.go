package site

import "testing"

func TestSignedAddressIsRefused(t *testing.T) {
	for query, refused := range map[string]bool{"X-Amz-Signature=0123456789abcdef": true, "access_token=0123456789": true, "page=0123456789": false, "key=name": false} {
		if _, err := parseAddress("http://127.0.0.1/a.pdf?" + query); (err != nil) != refused {
			t.Errorf("%s: %v", query, err)
		}
	}
}
