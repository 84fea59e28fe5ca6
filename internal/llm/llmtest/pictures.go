package llmtest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // for image.DecodeConfig
	_ "image/png"
	"net/http"
	"strings"
)

// Groq's rules for images.
const (
	// VisionModel is the one that Groq's list says can see.
	VisionModel = "qwen/qwen3.8-27b"
	// ImageTokens is the price of an image of any size.
	ImageTokens = 2048

	maxImages       = 3
	maxImageAddress = 4 << 20
)

// UnmarshalJSON takes content as a string, or as parts of text and images.
func (m *Message) UnmarshalJSON(data []byte) error {
	type fields Message
	message := struct {
		*fields
		Content json.RawMessage `json:"content"`
	}{fields: (*fields)(m)}
	if err := decodeStrictly(data, &message); err != nil || message.Content == nil {
		return err
	}
	if message.Content[0] != '[' {
		return json.Unmarshal(message.Content, &m.Content)
	}
	var parts []struct {
		Type, Text string
		Image      struct{ URL string } `json:"image_url"`
	}
	err := decodeStrictly(message.Content, &parts)
	m.Content = new("")
	for _, part := range parts {
		*m.Content += part.Text
		if part.Type == "image_url" {
			m.Images = append(m.Images, part.Image.URL)
		}
	}
	return err
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Images returns the data URLs of all the request's images.
func (r Request) Images() (images []string) {
	for _, message := range r.Messages {
		images = append(images, message.Images...)
	}
	return images
}

// checkImages wants a few real images, from the user.
func checkImages(request Request) error {
	for i, message := range request.Messages {
		if len(message.Images) > 0 && message.Role != "user" {
			return fmt.Errorf("messages[%d] has an image, and is not the user's", i)
		}
	}
	if len(request.Images()) > maxImages {
		return fmt.Errorf("too many images: this model takes %d", maxImages)
	}
	for _, address := range request.Images() {
		kind, encoded, _ := strings.Cut(address, ";base64,")
		_, format, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		if err != nil || kind != "data:image/"+format || len(address) > maxImageAddress {
			return errors.New("invalid image data")
		}
	}
	return nil
}

// listModels answers as Groq does.
func (s *Server) listModels(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintf(w, `{"object":"list","data":[{"id":"openai/gpt-oss-120b","input_modalities":["text"]},{"id":%q,"input_modalities":["text","image"]}]}`, VisionModel)
}
