//! An ONNX file, as a store of named numbers.

use std::collections::HashMap;

use rten_onnx::onnx::{DataType, ModelProto};
use rten_simd::f16;

use super::linear::Linear;

/// The file is not the model that it should be.
#[derive(Debug, thiserror::Error)]
#[error("it has no usable {0}")]
pub(crate) struct Missing(String);

pub(crate) struct Weights {
    tensors: HashMap<String, Tensor>,
    /// The inputs of each operator. An exporter numbers most matrices, but names the operator that uses one.
    operators: HashMap<String, Vec<String>>,
    metadata: HashMap<String, String>,
}

/// Little-endian floats, as the file has them.
pub(super) struct Tensor {
    bytes: Vec<u8>,
    is_half: bool,
}

impl Tensor {
    fn width(&self) -> usize {
        if self.is_half { 2 } else { 4 }
    }

    fn len(&self) -> usize {
        self.bytes.len() / self.width()
    }

    /// Row number `row`, where each has `length` numbers.
    pub(super) fn row(&self, row: usize, length: usize) -> Option<Vec<f32>> {
        let bytes = self.bytes.chunks_exact(length * self.width()).nth(row)?;
        Some(if self.is_half {
            let halves = bytes.as_chunks().0.iter().map(|&half| f16::from_bits(u16::from_le_bytes(half)));
            halves.map(f16::to_f32).collect()
        } else {
            bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect()
        })
    }
}

impl From<ModelProto> for Weights {
    fn from(model: ModelProto) -> Self {
        let graph = model.graph.unwrap_or_default();
        let tensors = graph.initializer.into_iter().filter_map(|tensor| {
            let is_half = tensor.data_type == Some(DataType::FLOAT16);
            let name = tensor.name?.trim_end_matches(".half").to_owned();
            Some((name, Tensor { bytes: tensor.raw_data?.into_inner(), is_half }))
        });
        let operators = graph.node.into_iter().filter_map(|node| Some((node.name?, node.input)));
        let metadata = model.metadata_props.into_iter().filter_map(|entry| entry.key.zip(entry.value));
        Self { tensors: tensors.collect(), operators: operators.collect(), metadata: metadata.collect() }
    }
}

impl Weights {
    /// Takes a tensor out, so that its memory is free once it has been used.
    pub(super) fn tensor(&mut self, name: &str, length: usize) -> Result<Tensor, Missing> {
        self.tensors.remove(name).filter(|tensor| tensor.len() == length).ok_or_else(|| Missing(name.into()))
    }

    pub(super) fn numbers(&mut self, name: &str, length: usize) -> Result<Vec<f32>, Missing> {
        self.tensor(name, length)?.row(0, length).ok_or_else(|| Missing(name.into()))
    }

    pub(super) fn input(
        &mut self,
        operator: &str,
        position: usize,
        length: usize,
    ) -> Result<Vec<f32>, Missing> {
        let name = self.operators.get(operator).and_then(|inputs| inputs.get(position));
        self.numbers(&name.ok_or_else(|| Missing(operator.into()))?.clone(), length)
    }

    /// The linear layer at a module's path, such as `encoder.layer.0.output.dense`.
    pub(super) fn linear(&mut self, module: &str, inputs: usize, outputs: usize) -> Result<Linear, Missing> {
        let operator = format!("/{}/MatMul", module.replace('.', "/").replace("layer/", "layer."));
        let matrix = match self.operators.is_empty() {
            // The reader's file is only a store of numbers.
            true => self.numbers(&format!("{module}.matrix"), inputs * outputs)?,
            false => self.input(&operator, 1, inputs * outputs)?,
        };
        Ok(Linear::new(&matrix, self.numbers(&format!("{module}.bias"), outputs)?))
    }

    /// The words under a key of the metadata.
    pub(super) fn list(&self, key: &str) -> Result<Vec<String>, Missing> {
        let words = self.metadata.get(key).ok_or_else(|| Missing(key.into()))?;
        Ok(words.split(' ').map(String::from).collect())
    }
}
