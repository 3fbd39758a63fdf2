"""What to tell the owner of a file that we cannot take: a sentence, then the lines for them to run."""

TORCH_EXPORT = (
    'torch.onnx.export(model.eval(), (torch.zeros(1, 1, 28, 28),), "model.onnx", external_data=False)'
)
IN_PYTHON = """import digitlab
digitlab.import_model(model, "My model")"""

PICKLE = """a pickle can run code, so DigitLab never opens one. If you trust it, convert it in Python:
import digitlab, joblib
digitlab.import_model(joblib.load("model.pkl"), "My model")"""

TORCH = f"""this is a PyTorch checkpoint: a pickle, which can run code and seldom holds the layers. \
Where the model's class is defined, run:
model.load_state_dict(torch.load("model.pth"))  # or model = torch.jit.load(…), if it is TorchScript
{TORCH_EXPORT}"""

SAFETENSORS = f"""a safetensors file holds weights but no layers. Where the model's class is defined, run:
model.load_state_dict(safetensors.torch.load_file("model.safetensors"))
{TORCH_EXPORT}"""

WEIGHTS_ONLY = """this file holds a Keras model's weights only, without its layers. \
Where the model is built, run:
model.load_weights("model.weights.h5")
model.save("model.keras")"""

OLD_KERAS = """it was saved by Keras {version}, in a form that Keras 3 cannot load. \
With the Keras that saved it, and tf2onnx, run:
model = tf.keras.models.load_model(path)
tf2onnx.convert.from_keras(model, output_path="model.onnx")"""

KERAS_AS_ONNX = """Where the model was trained, run this, and import model.onnx:
model.export("model.onnx", format="onnx")"""

OWN_LAYERS = f"""If it has layers of your own, import it from the notebook that defines them:
{IN_PYTHON}"""

LAYER_WITH_CODE = f"""its {{layer}} layer holds code, and DigitLab runs no code from a file. \
Import it from the notebook that defines it:
{IN_PYTHON}"""

TFLITE = """this is a TensorFlow Lite model. Convert it, and import model.onnx:
python -m tf2onnx.convert --tflite model.tflite --output model.onnx"""

TFJS = """this is a TensorFlow.js model. Convert it with the tensorflowjs package, and import model.h5:
tensorflowjs_converter --input_format tfjs_layers_model --output_format keras model.json model.h5"""

SAVED_MODEL = """this is a TensorFlow SavedModel. Convert its folder, and import model.onnx:
python -m tf2onnx.convert --saved-model FOLDER --output model.onnx"""

NOTEBOOK = f"""this is a notebook or a program, not a trained model. At its end, run:
{IN_PYTHON}"""

ONNX_DATA = "this holds the weights of an ONNX model, whose .onnx file must come with it"
LFS_POINTER = """this is a Git LFS pointer, not the model itself. In its repository, run:
git lfs pull"""
UNKNOWN = "not a model: expected a .onnx, .keras, .h5, .npz or .digitlab file"
