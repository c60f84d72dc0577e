<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>Quadrat</name>
    <message>
      <source> px</source>
      <translation> 像元</translation>
    </message>
    <message>
      <source> questions</source>
      <translation> 个问题</translation>
    </message>
    <message>
      <source>&amp;Classes</source>
      <translation>类别(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Label</source>
      <translation>标注(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;Look in:</source>
      <translation>查找范围(&amp;L)：</translation>
    </message>
    <message>
      <source>&amp;Map</source>
      <translation>制图(&amp;M)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>(C = {c:g}, gamma = {gamma:.2g})</source>
      <translation>（C = {c:g}，gamma = {gamma:.2g}）</translation>
    </message>
    <message>
      <source>--scheduler needs Dask. Install Quadrat with its extra “cluster”, here and on the cluster.</source>
      <translation>--scheduler 需要 Dask。请在本机和集群上安装带“cluster”附加组件的 Quadrat。</translation>
    </message>
    <message>
      <source>0 to 255</source>
      <translation>0 至 255</translation>
    </message>
    <message>
      <source>0.5% clip</source>
      <translation>0.5% 线性拉伸</translation>
    </message>
    <message>
      <source>1 pixel</source>
      <translation>1 像元</translation>
    </message>
    <message>
      <source>2% clip</source>
      <translation>2% 线性拉伸</translation>
    </message>
    <message>
      <source>5% clip</source>
      <translation>5% 线性拉伸</translation>
    </message>
    <message>
      <source>95% interval</source>
      <translation>95% 置信区间</translation>
    </message>
    <message>
      <source>A GeoTIFF, an ENVI cube, a satellite product, several dates or an ROI file</source>
      <translation>GeoTIFF、ENVI 高光谱影像、卫星产品、多期影像或 ROI 文件</translation>
    </message>
    <message>
      <source>A Shapefile's field names are short: {names}.</source>
      <translation>Shapefile 的字段名较短：{names}。</translation>
    </message>
    <message>
      <source>A best guess keeps the interval narrower than “can't tell” does.</source>
      <translation>给出最可能的判断，比“无法判断”更能收窄置信区间。</translation>
    </message>
    <message>
      <source>A buffer must hold from 1 to {most:,} rows.</source>
      <translation>缓冲区须容纳 1 到 {most:,} 行。</translation>
    </message>
    <message>
      <source>A class</source>
      <translation>一个类别</translation>
    </message>
    <message>
      <source>A class needs a name. Type one.</source>
      <translation>类别需要名称。请输入名称。</translation>
    </message>
    <message>
      <source>A class with a single label or region cannot be cross-validated, and is not counted.</source>
      <translation>只有一个标注或区域的类别无法交叉验证，因此未计入。</translation>
    </message>
    <message>
      <source>A close-up for each date</source>
      <translation>各日期的局部放大图</translation>
    </message>
    <message>
      <source>A file of spectra has no areas to validate. Import a second file as its reference set.</source>
      <translation>光谱文件没有可验证的面积。请另导入一个文件作为参考数据集。</translation>
    </message>
    <message>
      <source>A finer or better corrected copy is used</source>
      <translation>已使用分辨率更高或校正更充分的副本</translation>
    </message>
    <message>
      <source>A folder for the maps</source>
      <translation>存放分类图的文件夹</translation>
    </message>
    <message>
      <source>A folder of images</source>
      <translation>存放影像的文件夹</translation>
    </message>
    <message>
      <source>A majority filter cannot be {size} pixels wide. Choose an odd number from 3 to {limit}.</source>
      <translation>众数滤波的窗口宽度不能为 {size} 个像元。请选择 3 到 {limit} 之间的奇数。</translation>
    </message>
    <message>
      <source>A majority filter or a minimum mapping unit is a whole number of pixels, and {value} is not.</source>
      <translation>众数滤波或最小制图单元须为整数个像元，而 {value} 不是。</translation>
    </message>
    <message>
      <source>A map holds at most {limit} classes. Merge or delete some classes first.</source>
      <translation>一幅分类图最多有 {limit} 个类别。请先合并或删除一些类别。</translation>
    </message>
    <message>
      <source>A map must be right in</source>
      <translation>地图须达到的正确率</translation>
    </message>
    <message>
      <source>A mask for all dates</source>
      <translation>用作所有日期的掩膜</translation>
    </message>
    <message>
      <source>A new class</source>
      <translation>新类别</translation>
    </message>
    <message>
      <source>A new project</source>
      <translation>新项目</translation>
    </message>
    <message>
      <source>A new sample is stratified by the present map, and has to be answered anew. Unless the map's extent has changed, the one you have still gives a valid estimate.</source>
      <translation>新样本将按当前分类图分层，并且需要重新判读。只要分类图的范围没有改变，现有样本仍能给出有效的估计。</translation>
    </message>
    <message>
      <source>A parcel has one class throughout, so there is nothing to clean up. Leave out the majority filter and the minimum of pixels.</source>
      <translation>每个地块只有一个类别，无需后处理。请去掉众数滤波和最小像元数。</translation>
    </message>
    <message>
      <source>A pretrained network redraws each object in the picture on show. That improves rough outlines, and can spoil exact ones. It takes about two minutes for a thousand objects.</source>
      <translation>预训练网络会根据当前显示的画面重绘每个对象。这能改善粗糙的轮廓，但可能损坏精确的轮廓。每一千个对象约需两分钟。</translation>
    </message>
    <message>
      <source>A preview, angles, flags or a panchromatic band</source>
      <translation>预览图、角度、标志或全色波段</translation>
    </message>
    <message>
      <source>A product's cloud mask</source>
      <translation>产品的云掩膜</translation>
    </message>
    <message>
      <source>A project needs at least one image. Add another before you leave this one out.</source>
      <translation>项目至少需要一幅影像。请先添加另一幅，再排除这一幅。</translation>
    </message>
    <message>
      <source>A random half</source>
      <translation>随机抽取一半</translation>
    </message>
    <message>
      <source>A reference set to score against</source>
      <translation>用于评价的参考数据集</translation>
    </message>
    <message>
      <source>A region counts as the root of its size, as it does in training.</source>
      <translation>与训练时一样，一个区域按其像元数的平方根计权。</translation>
    </message>
    <message>
      <source>A region of {size:,} pixels</source>
      <translation>含 {size:,} 个像元的区域</translation>
    </message>
    <message>
      <source>A right click cuts a part from the outlined object. Click on that part.</source>
      <translation>右键单击可从勾出的对象上切除一部分。请点击要切除的部分。</translation>
    </message>
    <message>
      <source>A round cannot hold {batch} questions. Choose a number from 1 to {limit:,}.</source>
      <translation>每轮不能有 {batch} 个问题。请选择 1 到 {limit:,} 之间的数。</translation>
    </message>
    <message>
      <source>A round is won or lost where a paired t-test over the seeds finds a difference in overall accuracy at the {level:.0%} level. The last column is the same test on the areas.</source>
      <translation>对各随机种子的总体精度做配对 t 检验，差异在 {level:.0%} 水平上显著时，该轮记为胜或负。最后一列是对曲线下面积所做的同一检验。</translation>
    </message>
    <message>
      <source>A sample holds from 1 to {limit:,} pixels. Choose a size in that range.</source>
      <translation>样本量须在 1 到 {limit:,} 个像元之间。请在此范围内选择。</translation>
    </message>
    <message>
      <source>A saved model</source>
      <translation>已保存的模型</translation>
    </message>
    <message>
      <source>A scale, and perhaps an offset, as in 0.0001, -0.1</source>
      <translation>比例系数，可后接偏移量，如 0.0001, -0.1</translation>
    </message>
    <message>
      <source>A scene, ROI file or table</source>
      <translation>影像、ROI 文件或表格</translation>
    </message>
    <message>
      <source>A second image, only to look at</source>
      <translation>另一幅影像，仅供目视参考</translation>
    </message>
    <message>
      <source>A separate test set leaves nothing to split. Choose one of the two.</source>
      <translation>已有单独的测试集，无需再划分。请二选一。</translation>
    </message>
    <message>
      <source>A sharper image</source>
      <translation>高分辨率影像</translation>
    </message>
    <message>
      <source>A simulation needs a strategy, a budget and seeds from 1 up, and label noise from 0 to 1.</source>
      <translation>模拟需要指定策略，问题总数和随机种子个数至少为 1，标注噪声在 0 到 1 之间。</translation>
    </message>
    <message>
      <source>A table has no map.</source>
      <translation>表格数据没有分类图。</translation>
    </message>
    <message>
      <source>A threshold or a least confidence is a percentage. Choose one from 1 to 100.</source>
      <translation>阈值和最低置信度均为百分比。请选择 1 到 100 之间的数。</translation>
    </message>
    <message>
      <source>A threshold or a least confidence is a whole percentage from {least} to 100, and {value} is not. For four fifths, give 80.</source>
      <translation>阈值或最低置信度须为 {least} 到 100 的整数百分比，而 {value} 不是。例如五分之四请填 80。</translation>
    </message>
    <message>
      <source>A worker has Quadrat {found}, and this computer {expected}. Install the same version on all.</source>
      <translation>某个工作节点的 Quadrat 版本为 {found}，而本机为 {expected}。请全部安装同一版本。</translation>
    </message>
    <message>
      <source>About Quadrat</source>
      <translation>关于 Quadrat</translation>
    </message>
    <message>
      <source>About {minutes:,.0f} min left.</source>
      <translation>大约还需 {minutes:,.0f} 分钟。</translation>
    </message>
    <message>
      <source>About {seconds:,.0f} s left.</source>
      <translation>约剩 {seconds:,.0f} 秒。</translation>
    </message>
    <message>
      <source>Accept the model's guess</source>
      <translation>接受模型的预测</translation>
    </message>
    <message>
      <source>Accuracies and areas were estimated by weighting each stratum by its area ({sources}). Intervals are mid-p beta intervals on the estimators' variances, which hold for rare classes too.</source>
      <translation>精度和面积按各层面积加权估计（{sources}）。置信区间为基于估计量方差的 mid-p 贝塔区间，对稀有类别同样成立。</translation>
    </message>
    <message>
      <source>Accuracy</source>
      <translation>精度</translation>
    </message>
    <message>
      <source>Accuracy by class</source>
      <translation>各类别精度</translation>
    </message>
    <message>
      <source>Accuracy of each class</source>
      <translation>各类别精度</translation>
    </message>
    <message>
      <source>Across</source>
      <translation>横轴</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>操作</translation>
    </message>
    <message>
      <source>Active learning (strategy: {strategy}; batch size: {batch}; rounds: {rounds}) chose {asked:,} pixels to label.</source>
      <translation>主动学习（策略：{strategy}；每轮 {batch} 个；共 {rounds} 轮）选出了 {asked:,} 个待标注像元。</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Add a class…</source>
      <translation>添加类别…</translation>
    </message>
    <message>
      <source>Add a folder of images</source>
      <translation>添加影像文件夹</translation>
    </message>
    <message>
      <source>Add a folder of images…</source>
      <translation>添加影像文件夹…</translation>
    </message>
    <message>
      <source>Add a layer</source>
      <translation>添加图层</translation>
    </message>
    <message>
      <source>Add a layer…</source>
      <translation>添加图层…</translation>
    </message>
    <message>
      <source>Add a mask</source>
      <translation>添加掩膜</translation>
    </message>
    <message>
      <source>Add a sharper image</source>
      <translation>添加高分辨率影像</translation>
    </message>
    <message>
      <source>Add a sharper image…</source>
      <translation>添加高分辨率影像…</translation>
    </message>
    <message>
      <source>Add a vector overlay</source>
      <translation>添加矢量叠加层</translation>
    </message>
    <message>
      <source>Add a vector overlay…</source>
      <translation>添加矢量叠加层…</translation>
    </message>
    <message>
      <source>Add all {count} to the project</source>
      <translation>把这 {count} 景都加入项目</translation>
    </message>
    <message>
      <source>Add classes from a scheme</source>
      <translation>从分类体系添加类别</translation>
    </message>
    <message>
      <source>Add classes from a scheme…</source>
      <translation>从分类体系添加类别…</translation>
    </message>
    <message>
      <source>Add dates</source>
      <translation>添加日期</translation>
    </message>
    <message>
      <source>Add dates…</source>
      <translation>添加日期…</translation>
    </message>
    <message>
      <source>Add images</source>
      <translation>添加影像</translation>
    </message>
    <message>
      <source>Add images…</source>
      <translation>添加影像…</translation>
    </message>
    <message>
      <source>Add it to the project</source>
      <translation>加入项目</translation>
    </message>
    <message>
      <source>Add them to the project, answer some questions, and redo the maps.</source>
      <translation>请把它们加入项目，回答一些问题，再重做地图。</translation>
    </message>
    <message>
      <source>Add…</source>
      <translation>添加…</translation>
    </message>
    <message>
      <source>Advanced</source>
      <translation>高级</translation>
    </message>
    <message>
      <source>Advanced…</source>
      <translation>高级…</translation>
    </message>
    <message>
      <source>After</source>
      <translation>后期</translation>
    </message>
    <message>
      <source>After {asked:,} questions, as mean ± standard deviation (seeds: {seeds:,}). The area is under the curve of overall accuracy, and is 1 at best. The last two columns are the questions asked and the labels trained on when overall accuracy first reached {target}.</source>
      <translation>提问 {asked:,} 次后的结果，以均值 ± 标准差表示（{seeds:,} 个随机种子）。曲线下面积按总体精度曲线计算，最大为 1。最后两列是总体精度首次达到 {target} 时的提问数和训练标注数。</translation>
    </message>
    <message>
      <source>After, {date}</source>
      <translation>后期，{date}</translation>
    </message>
    <message>
      <source>Against</source>
      <translation>对比策略</translation>
    </message>
    <message>
      <source>Agreement with a reference set</source>
      <translation>与参考数据集的一致性</translation>
    </message>
    <message>
      <source>Agreement with a reference set that shares fields with the training labels</source>
      <translation>与参考数据集的一致性（该数据集与训练标注位于相同地块）</translation>
    </message>
    <message>
      <source>Agreement with an interpreter of the same image</source>
      <translation>与同一影像目视判读的一致性</translation>
    </message>
    <message>
      <source>Agreement with an interpreter of the same image, with its 95% interval</source>
      <translation>与同一影像目视判读的一致性及其 95% 置信区间</translation>
    </message>
    <message>
      <source>Agreement with interpreter</source>
      <translation>与判读的一致性</translation>
    </message>
    <message>
      <source>Agreement with reference</source>
      <translation>与参考数据的一致性</translation>
    </message>
    <message>
      <source>Agreement with {count:,} reference pixels, which were not treated as a probability sample, was {overall} (Kappa {kappa}).</source>
      <translation>与 {count:,} 个参考像元（未视为概率样本）的一致率为 {overall}（Kappa {kappa}）。</translation>
    </message>
    <message>
      <source>All but 0 is cloud</source>
      <translation>非 0 即为云</translation>
    </message>
    <message>
      <source>All files (*)</source>
      <translation>所有文件 (*)</translation>
    </message>
    <message>
      <source>All the labels in {path} lie outside the image. Check that they were made for this image, or name their coordinate system (--crs).</source>
      <translation>{path} 中的所有标注都在影像之外。请确认它们是为此影像制作的，或指定其坐标系。</translation>
    </message>
    <message>
      <source>All the points in {path} lie outside the image. Check that x and y are not swapped, and name their coordinate system (--crs). Pixel positions go in columns named “row” and “column”.</source>
      <translation>{path} 中的所有点都在影像之外。请检查 x 和 y 是否颠倒，并指定其坐标系。行列号应放在名为“row”和“column”的列中。</translation>
    </message>
    <message>
      <source>All, the least sure first</source>
      <translation>全部，最不确定的在前</translation>
    </message>
    <message>
      <source>Allocation disagreement (wrong places)</source>
      <translation>分配不一致（位置有误）</translation>
    </message>
    <message>
      <source>Also map ground that the model does not know</source>
      <translation>对模型陌生的地物也照常制图</translation>
    </message>
    <message>
      <source>Also the objects of {name}.</source>
      <translation>另含{name}的对象。</translation>
    </message>
    <message>
      <source>Also the table for the zones of {name}.</source>
      <translation>另含 {name} 的分区统计表。</translation>
    </message>
    <message>
      <source>Also write each class's probability</source>
      <translation>同时输出各类概率</translation>
    </message>
    <message>
      <source>Also write the confidence</source>
      <translation>同时输出置信度</translation>
    </message>
    <message>
      <source>Also write the probabilities</source>
      <translation>同时输出各类概率</translation>
    </message>
    <message>
      <source>Also your parcels with their classes, as a layer and as a table.</source>
      <translation>另含带类别的地块，图层和表格各一份。</translation>
    </message>
    <message>
      <source>An ENVI header cannot describe where this image's pixels lie. Export the map as a GeoTIFF.</source>
      <translation>ENVI 头文件无法描述此影像的像元位置。请将分类图导出为 GeoTIFF。</translation>
    </message>
    <message>
      <source>An accuracy needs a reference set, or at least two labels or regions in each of two classes.</source>
      <translation>计算精度需要参考数据集，或有两个类别各至少有两个标注或区域。</translation>
    </message>
    <message>
      <source>An edit changes the map and nothing else: the model does not learn from it, and it stays when the model is trained again. The report counts the edits.</source>
      <translation>编辑只改变分类图：模型不会从中学习，重新训练后编辑仍然保留。报告会列出编辑次数。</translation>
    </message>
    <message>
      <source>An export would replace {path}, which the project has read from. Choose another folder.</source>
      <translation>导出会替换本项目读取过的 {path}。请另选文件夹。</translation>
    </message>
    <message>
      <source>An extra layer</source>
      <translation>附加图层</translation>
    </message>
    <message>
      <source>An index needs reflectance, and {path} does not say what its values of {low:.0f} to {high:.0f} stand for. State their units: reflectance times 10,000 (--scale 0.0001), 0 to 255 (--scale 0.00392), or Landsat Level 2 (--scale 0.0000275 --offset -0.2).</source>
      <translation>指数需要反射率，但 {path} 未说明其 {low:.0f} 至 {high:.0f} 的数值代表什么。请指明单位：反射率乘以 10,000（--scale 0.0001）、0 至 255（--scale 0.00392），或 Landsat 2 级产品（--scale 0.0000275 --offset -0.2）。</translation>
    </message>
    <message>
      <source>An overlay is not shown. {cause}</source>
      <translation>有一个叠加层未能显示。{cause}</translation>
    </message>
    <message>
      <source>Another batch is writing to {folder}. Let it finish, or choose another folder.</source>
      <translation>另一个批处理正在写入 {folder}。请等待其完成，或选择其他文件夹。</translation>
    </message>
    <message>
      <source>Another date</source>
      <translation>另一日期</translation>
    </message>
    <message>
      <source>Another map</source>
      <translation>其他分类图</translation>
    </message>
    <message>
      <source>Answer the questions on the right, and the map appears.</source>
      <translation>回答右侧的问题，分类图就会出现。</translation>
    </message>
    <message>
      <source>Answer the rest of the round</source>
      <translation>答完本轮其余问题</translation>
    </message>
    <message>
      <source>Answer the round</source>
      <translation>回答本轮</translation>
    </message>
    <message>
      <source>Answer with a class</source>
      <translation>用某个类别作答</translation>
    </message>
    <message>
      <source>Answer with a new class…</source>
      <translation>用新类别作答…</translation>
    </message>
    <message>
      <source>Answers corrected after they were first given numbered {count:,}.</source>
      <translation>首次判读后更正的结果有 {count:,} 个。</translation>
    </message>
    <message>
      <source>Answers corrected after they were first given: {count:,}. By the first answers, overall accuracy is {accuracy:.1%} ({low:.1%}–{high:.1%}).</source>
      <translation>首次作答后更正的答案：{count:,} 个。按首次答案，总体精度为 {accuracy:.1%}（{low:.1%}–{high:.1%}）。</translation>
    </message>
    <message>
      <source>Answers for each</source>
      <translation>每景的回答数</translation>
    </message>
    <message>
      <source>Answers left out, of another validation sample: {n:,}.</source>
      <translation>因属于另一个验证样本而略去的回答：{n:,}。</translation>
    </message>
    <message>
      <source>Answers read from {name}: {count:,}.</source>
      <translation>已从 {name} 读取 {count:,} 条判读结果。</translation>
    </message>
    <message>
      <source>Answers that are best guesses, marked unsure: {count:,} of {size:,}.</source>
      <translation>标记为“不确定”的判读结果：{size:,} 个中有 {count:,} 个。</translation>
    </message>
    <message>
      <source>Any class map of this ground can be validated over this imagery, on any grid.</source>
      <translation>本区域的任何分类图，无论采用何种格网，都可以在此影像上验证。</translation>
    </message>
    <message>
      <source>Any polygons</source>
      <translation>任意多边形</translation>
    </message>
    <message>
      <source>Anything</source>
      <translation>任意类别</translation>
    </message>
    <message>
      <source>Anywhere</source>
      <translation>任意位置</translation>
    </message>
    <message>
      <source>Apply</source>
      <translation>应用</translation>
    </message>
    <message>
      <source>Apply these changes first, then choose Map &gt; Draw an area of interest.</source>
      <translation>请先应用这些更改，再选择“制图 &gt; 绘制研究区”。</translation>
    </message>
    <message>
      <source>Area</source>
      <translation>面积</translation>
    </message>
    <message>
      <source>Area mapped</source>
      <translation>制图面积</translation>
    </message>
    <message>
      <source>Area of each class</source>
      <translation>各类别面积</translation>
    </message>
    <message>
      <source>Area of interest</source>
      <translation>研究区</translation>
    </message>
    <message>
      <source>Area under curve</source>
      <translation>曲线下面积</translation>
    </message>
    <message>
      <source>Area when sampled, ha</source>
      <translation>抽样时面积（公顷）</translation>
    </message>
    <message>
      <source>Area when sampled, m²</source>
      <translation>抽样时面积（平方米）</translation>
    </message>
    <message>
      <source>Areas</source>
      <translation>面积</translation>
    </message>
    <message>
      <source>Arrow keys</source>
      <translation>方向键</translation>
    </message>
    <message>
      <source>As the file says</source>
      <translation>以文件为准</translation>
    </message>
    <message>
      <source>As the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>As you said</source>
      <translation>由您指定</translation>
    </message>
    <message>
      <source>Ask</source>
      <translation>提问范围</translation>
    </message>
    <message>
      <source>Ask new questions</source>
      <translation>提出新问题</translation>
    </message>
    <message>
      <source>Asked</source>
      <translation>提问数</translation>
    </message>
    <message>
      <source>Asks about doubtful pixels on the rims of clusters, and passes over outliers.</source>
      <translation>询问聚类边缘上不确定的像元，并跳过离群点。</translation>
    </message>
    <message>
      <source>Asks about doubtful, remote pixels, and trains only on its mistakes, thinned to balance.</source>
      <translation>询问不确定且远离已有标注的像元，只用分错的样本训练，并抽稀以保持均衡。</translation>
    </message>
    <message>
      <source>Asks about doubtful, unfamiliar pixels that a person can name, and feeds rare classes.</source>
      <translation>询问不确定、陌生且人能判读的像元，并照顾稀有类别。</translation>
    </message>
    <message>
      <source>Asks about pixels drawn at random.</source>
      <translation>询问随机抽取的像元。</translation>
    </message>
    <message>
      <source>Asks about pixels on the thin rims of clusters, whatever the model thinks.</source>
      <translation>询问聚类稀疏边缘上的像元，不考虑模型的判断。</translation>
    </message>
    <message>
      <source>Asks about the pixels nearest to the boundary between any two classes.</source>
      <translation>询问最靠近任意两类决策边界的像元。</translation>
    </message>
    <message>
      <source>Asks about the pixels whose chances are spread most evenly over the classes.</source>
      <translation>询问各类别概率分布最均匀的像元。</translation>
    </message>
    <message>
      <source>Asks about the pixels whose two likeliest classes are closest.</source>
      <translation>询问最可能的两个类别概率最接近的像元。</translation>
    </message>
    <message>
      <source>Asks doubtful pixels, typical middling ones and a few sure ones. It suits a new date.</source>
      <translation>询问不确定的像元、把握居中的典型像元和少量确定的像元。适用于新时相的影像。</translation>
    </message>
    <message>
      <source>At the end of the budget, from the first seed.</source>
      <translation>问题总数用完时的结果，取自第一个随机种子。</translation>
    </message>
    <message>
      <source>At the end of the budget, summed over the seeds.</source>
      <translation>问题总数用完时的结果，为各随机种子之和。</translation>
    </message>
    <message>
      <source>Author</source>
      <translation>作者</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Automatic drops the specks of a speckled map. 0 keeps every patch.</source>
      <translation>“自动”会去掉碎斑较多的分类图中的碎斑。0 表示保留所有图斑。</translation>
    </message>
    <message>
      <source>Automatic; or a number, or none</source>
      <translation>自动；或填数值，或填“无”</translation>
    </message>
    <message>
      <source>Average accuracy</source>
      <translation>平均精度</translation>
    </message>
    <message>
      <source>Average accuracy (mean of the producer's)</source>
      <translation>平均精度（生产者精度的均值）</translation>
    </message>
    <message>
      <source>Ba-AL</source>
      <translation>Ba-AL</translation>
    </message>
    <message>
      <source>Ba-AL as published</source>
      <translation>Ba-AL（论文原版）</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Back to quick detail</source>
      <translation>返回快速模式</translation>
    </message>
    <message>
      <source>Back to the question</source>
      <translation>返回当前问题</translation>
    </message>
    <message>
      <source>Background</source>
      <translation>背景</translation>
    </message>
    <message>
      <source>Balance</source>
      <translation>类别均衡度</translation>
    </message>
    <message>
      <source>Balance b = {balance:.2f}: the smallest class's labels over the largest's.</source>
      <translation>均衡度 b = {balance:.2f}：最小类别与最大类别的标注数之比。</translation>
    </message>
    <message>
      <source>Band</source>
      <translation>波段</translation>
    </message>
    <message>
      <source>Band {number}</source>
      <translation>波段 {number}</translation>
    </message>
    <message>
      <source>Band {number} of {path} is at {found:.1f} nm, where the model expects {expected:.1f} nm. Give the same bands in the same order, or train a model on this image.</source>
      <translation>{path} 的波段 {number} 位于 {found:.1f} nm，而模型需要 {expected:.1f} nm。请按相同顺序提供相同的波段，或在此影像上训练模型。</translation>
    </message>
    <message>
      <source>Band {number} of {path} is “{found}”, where the model expects “{expected}”. Give the same bands in the same order, or train a model on this image.</source>
      <translation>{path} 的波段 {number} 是“{found}”，而模型需要“{expected}”。请按相同顺序提供相同的波段，或在此影像上训练模型。</translation>
    </message>
    <message>
      <source>Bands</source>
      <translation>波段</translation>
    </message>
    <message>
      <source>Bands of one image</source>
      <translation>同一影像的各波段</translation>
    </message>
    <message>
      <source>Bands that matter</source>
      <translation>重要的波段</translation>
    </message>
    <message>
      <source>Bands, masks and area</source>
      <translation>波段、掩膜与研究区</translation>
    </message>
    <message>
      <source>Bands, masks and area…</source>
      <translation>波段、掩膜与研究区…</translation>
    </message>
    <message>
      <source>Becomes</source>
      <translation>导入为</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>前期</translation>
    </message>
    <message>
      <source>Before, {date}</source>
      <translation>前期，{date}</translation>
    </message>
    <message>
      <source>Belongs to no single date or tile</source>
      <translation>不属于任何单个日期或分幅</translation>
    </message>
    <message>
      <source>Best guesses marked unsure ({count:,}) counted as answers.</source>
      <translation>标记为“不确定”的判断（{count:,} 个）计为有效判读。</translation>
    </message>
    <message>
      <source>Blue</source>
      <translation>蓝</translation>
    </message>
    <message>
      <source>Breaking ties</source>
      <translation>最优与次优类别差（BT）</translation>
    </message>
    <message>
      <source>Brightens the close-up of a dark pixel. The map and the wider picture stay as they are</source>
      <translation>提亮暗像元的局部放大图。地图和周边画面保持不变</translation>
    </message>
    <message>
      <source>Browse</source>
      <translation>浏览</translation>
    </message>
    <message>
      <source>Brush</source>
      <translation>画笔</translation>
    </message>
    <message>
      <source>By</source>
      <translation>标注者</translation>
    </message>
    <message>
      <source>By eye, on finer or other imagery</source>
      <translation>在更高分辨率或其他影像上目视判读</translation>
    </message>
    <message>
      <source>By eye, on the image that was mapped</source>
      <translation>在用于制图的影像上目视判读</translation>
    </message>
    <message>
      <source>C and gamma must be above zero. Raise them, or leave them out.</source>
      <translation>C 和 gamma 必须大于零。请调高，或不予指定。</translation>
    </message>
    <message>
      <source>CSV (*.csv)</source>
      <translation>CSV (*.csv)</translation>
    </message>
    <message>
      <source>Can't tell</source>
      <translation>无法判断</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cannot be used</source>
      <translation>无法使用</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>将</translation>
    </message>
    <message>
      <source>Change between two maps</source>
      <translation>两幅分类图之间的变化</translation>
    </message>
    <message>
      <source>Change between two maps…</source>
      <translation>两幅分类图之间的变化…</translation>
    </message>
    <message>
      <source>Change the colour…</source>
      <translation>更改颜色…</translation>
    </message>
    <message>
      <source>Check that clouds and fill are hatched, and so left out. Then go on to Label.</source>
      <translation>请确认云和填充区域已画上斜线（即已排除），然后前往“标注”。</translation>
    </message>
    <message>
      <source>Checked</source>
      <translation>已核查</translation>
    </message>
    <message>
      <source>Checked scenes that fail: {failed} of {count}.</source>
      <translation>抽查的 {count} 景中有 {failed} 景不合格。</translation>
    </message>
    <message>
      <source>Checking accuracy</source>
      <translation>正在检查精度</translation>
    </message>
    <message>
      <source>Choose a class</source>
      <translation>选择类别</translation>
    </message>
    <message>
      <source>Choose a class for all of them. Enter confirms the guess on each.</source>
      <translation>为它们选择一个类别。按 Enter 确认各自的预测。</translation>
    </message>
    <message>
      <source>Choose a class to draw with first.</source>
      <translation>请先选择要绘制的类别。</translation>
    </message>
    <message>
      <source>Choose a class to label it.</source>
      <translation>请选择一个类别来标注它。</translation>
    </message>
    <message>
      <source>Choose a folder for the tables and figures</source>
      <translation>选择保存图表的文件夹</translation>
    </message>
    <message>
      <source>Choose a folder…</source>
      <translation>选择文件夹…</translation>
    </message>
    <message>
      <source>Choose a scene, an ROI file with spectra or a table to compare on.</source>
      <translation>请选择用于比较的影像、带光谱的 ROI 文件或表格。</translation>
    </message>
    <message>
      <source>Choose polygons in any coordinate system. They keep their own fields.</source>
      <translation>请选择多边形，坐标系不限。其原有字段将予保留。</translation>
    </message>
    <message>
      <source>Choose strategies and press Compare. The truth answers their questions.</source>
      <translation>选择策略后点击“比较”。各策略提出的问题由真值回答。</translation>
    </message>
    <message>
      <source>Choose the class that the ground should be: click it in the list, or press its key.</source>
      <translation>请选择要改成的类别：在列表中点击，或按其快捷键。</translation>
    </message>
    <message>
      <source>Choose the class to draw with, below or by its key.</source>
      <translation>请在下方或用快捷键选择要绘制的类别。</translation>
    </message>
    <message>
      <source>Choose the files…</source>
      <translation>选择文件…</translation>
    </message>
    <message>
      <source>Choose the folder that holds the scenes, and another for their maps.</source>
      <translation>请选择存放影像的文件夹，并另选一个文件夹存放分类图。</translation>
    </message>
    <message>
      <source>Choose the images…</source>
      <translation>选择影像…</translation>
    </message>
    <message>
      <source>Choose the model to map with. Export writes one, as a .qmodel file.</source>
      <translation>请选择用于分类的模型。导出时会生成 .qmodel 模型文件。</translation>
    </message>
    <message>
      <source>Choose the sharper image's bands under Layers (F7).</source>
      <translation>可在“图层”（F7）中选择高分辨率影像的波段。</translation>
    </message>
    <message>
      <source>Choose what becomes of each image.</source>
      <translation>请选择每幅影像的去向。</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>请选择…</translation>
    </message>
    <message>
      <source>Choosing questions</source>
      <translation>正在选择问题</translation>
    </message>
    <message>
      <source>Choosing questions…</source>
      <translation>正在选择问题…</translation>
    </message>
    <message>
      <source>Chosen from the labels</source>
      <translation>根据标注自动选择</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Class field</source>
      <translation>类别字段</translation>
    </message>
    <message>
      <source>Class in the file</source>
      <translation>文件中的类别</translation>
    </message>
    <message>
      <source>Class names were looked up in {path}.</source>
      <translation>类别名称查自 {path}。</translation>
    </message>
    <message>
      <source>Class scheme (*.csv)</source>
      <translation>分类体系 (*.csv)</translation>
    </message>
    <message>
      <source>Class spectra</source>
      <translation>类别光谱</translation>
    </message>
    <message>
      <source>Class spectra on {date}</source>
      <translation>{date} 的类别光谱</translation>
    </message>
    <message>
      <source>Classes</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Classes by zone</source>
      <translation>各分区的类别</translation>
    </message>
    <message>
      <source>Classes in the file</source>
      <translation>文件中的类别</translation>
    </message>
    <message>
      <source>Classes or strata with fewer than {few} answers, whose intervals are rough: {count} of {strata}.</source>
      <translation>{strata} 个类别或层中有 {count} 个的判读结果少于 {few} 个，其置信区间较为粗略。</translation>
    </message>
    <message>
      <source>Classes paired under different names (reference = map): {pairs}.</source>
      <translation>名称不同但已配对的类别（参考数据 = 分类图）：{pairs}。</translation>
    </message>
    <message>
      <source>Classification and accuracy report, {date}</source>
      <translation>分类与精度评价报告，{date}</translation>
    </message>
    <message>
      <source>Classifier</source>
      <translation>分类器</translation>
    </message>
    <message>
      <source>Clean up the map…</source>
      <translation>分类后处理…</translation>
    </message>
    <message>
      <source>Clean-up</source>
      <translation>后处理</translation>
    </message>
    <message>
      <source>Clear</source>
      <translation>清除</translation>
    </message>
    <message>
      <source>Clear of cloud</source>
      <translation>无云比例</translation>
    </message>
    <message>
      <source>Click a cell of the matrix to see its pixels, and to correct a slip.</source>
      <translation>点击矩阵中的单元格可查看其像元，并更正误判。</translation>
    </message>
    <message>
      <source>Click a cell to review its pixels.</source>
      <translation>点击单元格可复核其像元。</translation>
    </message>
    <message>
      <source>Click a cell to see its pixels on the map.</source>
      <translation>单击单元格，可在地图上查看其像元。</translation>
    </message>
    <message>
      <source>Click a patch of one class to change all of it.</source>
      <translation>点击一个同类图斑，即可整体修改。</translation>
    </message>
    <message>
      <source>Click a pixel to label the similar ones around it. Esc returns to the questions.</source>
      <translation>单击一个像元，即可标注其周围的相似像元。按 Esc 返回提问。</translation>
    </message>
    <message>
      <source>Click a roof, field or pond, or drag a box around it. The right button pans.</source>
      <translation>点击屋顶、地块或池塘，或拖出一个框将其围住。按住右键可平移。</translation>
    </message>
    <message>
      <source>Click a row or use the arrow keys to see a parcel. A class's key labels it.</source>
      <translation>单击一行或使用方向键查看地块，按类别键即可标注。</translation>
    </message>
    <message>
      <source>Click a row to see the pixel, then give it another class.</source>
      <translation>单击一行查看该像元，然后可改为其他类别。</translation>
    </message>
    <message>
      <source>Click a scene to see its map.</source>
      <translation>点击一景即可查看其地图。</translation>
    </message>
    <message>
      <source>Click an image to see it.</source>
      <translation>单击影像即可查看。</translation>
    </message>
    <message>
      <source>Click an object</source>
      <translation>点选对象</translation>
    </message>
    <message>
      <source>Click any pixel to see its spectrum.</source>
      <translation>点击任一像元可查看其光谱。</translation>
    </message>
    <message>
      <source>Click around fully outlined ground, then Enter. The rest is “Something else”.</source>
      <translation>沿已完整勾绘的范围点击，再按 Enter。其余部分为“其他”。</translation>
    </message>
    <message>
      <source>Click its class in the list, or press the key on its colour.</source>
      <translation>在列表中点击它的类别，或按色块上标出的键。</translation>
    </message>
    <message>
      <source>Click the corners; a double click or Enter closes it, and Esc cancels.</source>
      <translation>依次单击各顶点；双击或按 Enter 闭合，按 Esc 取消。</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close the map made elsewhere</source>
      <translation>关闭外部分类图</translation>
    </message>
    <message>
      <source>Close the project</source>
      <translation>关闭项目</translation>
    </message>
    <message>
      <source>Close the tab</source>
      <translation>关闭选项卡</translation>
    </message>
    <message>
      <source>Close-up</source>
      <translation>局部放大图</translation>
    </message>
    <message>
      <source>Close-ups left unanswered, since you have not seen them yet: {count}.</source>
      <translation>因尚未查看而未作答的局部放大图：{count}。</translation>
    </message>
    <message>
      <source>Clouded or masked</source>
      <translation>被云或掩膜遮挡</translation>
    </message>
    <message>
      <source>Clouds and their shadows are masked by the product's quality files.</source>
      <translation>云及云影已按产品的质量文件掩膜。</translation>
    </message>
    <message>
      <source>Clouds and their shadows are masked by {name}.</source>
      <translation>已用 {name} 对云和云影做掩膜。</translation>
    </message>
    <message>
      <source>Cluster rims by density entropy (BSDE)</source>
      <translation>基于密度熵的簇边缘（BSDE）</translation>
    </message>
    <message>
      <source>Cluster rims by geometry (GAL)</source>
      <translation>基于几何的簇边缘（GAL）</translation>
    </message>
    <message>
      <source>Colour infrared</source>
      <translation>标准假彩色</translation>
    </message>
    <message>
      <source>Column</source>
      <translation>列</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compare strategies</source>
      <translation>比较策略</translation>
    </message>
    <message>
      <source>Compare strategies…</source>
      <translation>比较策略…</translation>
    </message>
    <message>
      <source>Comparing</source>
      <translation>正在比较</translation>
    </message>
    <message>
      <source>Comparing the maps</source>
      <translation>正在比较分类图</translation>
    </message>
    <message>
      <source>Component {number}</source>
      <translation>主成分 {number}</translation>
    </message>
    <message>
      <source>Composite</source>
      <translation>波段组合</translation>
    </message>
    <message>
      <source>Confidence and probabilities are written as GeoTIFFs. End {path} with .tif.</source>
      <translation>置信度和概率以 GeoTIFF 格式保存。请让 {path} 以 .tif 结尾。</translation>
    </message>
    <message>
      <source>Confirm the guesses in view</source>
      <translation>确认可见的预测</translation>
    </message>
    <message>
      <source>Confirm the guesses in view in the Gallery</source>
      <translation>确认“批量确认”中可见的预测</translation>
    </message>
    <message>
      <source>Confusion matrices</source>
      <translation>混淆矩阵</translation>
    </message>
    <message>
      <source>Confusion matrix</source>
      <translation>混淆矩阵</translation>
    </message>
    <message>
      <source>Confusion matrix, in parcels</source>
      <translation>混淆矩阵（地块数）</translation>
    </message>
    <message>
      <source>Confusion matrix, in percent of the area</source>
      <translation>混淆矩阵（面积百分比）</translation>
    </message>
    <message>
      <source>Confusion matrix, in pixels</source>
      <translation>混淆矩阵（像元数）</translation>
    </message>
    <message>
      <source>Contents</source>
      <translation>目录</translation>
    </message>
    <message>
      <source>Continue on a later date</source>
      <translation>在较晚日期的影像上继续</translation>
    </message>
    <message>
      <source>Continue on a later date…</source>
      <translation>在较晚日期的影像上继续…</translation>
    </message>
    <message>
      <source>Convert its values</source>
      <translation>转换其数值</translation>
    </message>
    <message>
      <source>Coordinate</source>
      <translation>坐标</translation>
    </message>
    <message>
      <source>Coordinate system</source>
      <translation>坐标系</translation>
    </message>
    <message>
      <source>Coordinates</source>
      <translation>坐标</translation>
    </message>
    <message>
      <source>Coordinates cannot be converted from {source} to {target}. Assign the right coordinate system to the file in your GIS.</source>
      <translation>无法将坐标从 {source} 转换到 {target}。请在 GIS 软件中为该文件指定正确的坐标系。</translation>
    </message>
    <message>
      <source>Copy the log</source>
      <translation>复制日志</translation>
    </message>
    <message>
      <source>Corrected. The report says how many answers were.</source>
      <translation>已更正。报告会注明更正的数量。</translation>
    </message>
    <message>
      <source>Counting</source>
      <translation>正在计数</translation>
    </message>
    <message>
      <source>Counting pixels…</source>
      <translation>正在统计像元…</translation>
    </message>
    <message>
      <source>Counting…</source>
      <translation>正在计数…</translation>
    </message>
    <message>
      <source>Covered by other parcels</source>
      <translation>被其他地块覆盖</translation>
    </message>
    <message>
      <source>Cross-validation on the training labels</source>
      <translation>训练标注的交叉验证</translation>
    </message>
    <message>
      <source>Cross-validation on {count:,} training labels, with each polygon, stroke or patch kept in one fold, gave {overall} (Kappa {kappa}); this is not an estimate of the map's accuracy.</source>
      <translation>对 {count:,} 个训练标注进行交叉验证（同一多边形、笔画或图斑归入同一折），结果为 {overall}（Kappa {kappa}）；该值不是对分类图精度的估计。</translation>
    </message>
    <message>
      <source>Cross-validation only</source>
      <translation>仅为交叉验证</translation>
    </message>
    <message>
      <source>Custom</source>
      <translation>自定义</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Dask 调度器</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>日期</translation>
    </message>
    <message>
      <source>Dates</source>
      <translation>日期</translation>
    </message>
    <message>
      <source>Dates are read from the files or their names. Click one to correct it.</source>
      <translation>日期读自文件或文件名。点击日期即可更正。</translation>
    </message>
    <message>
      <source>Dates of one place</source>
      <translation>同一地点的多个日期</translation>
    </message>
    <message>
      <source>Dates that matter</source>
      <translation>重要的日期</translation>
    </message>
    <message>
      <source>Dates…</source>
      <translation>日期…</translation>
    </message>
    <message>
      <source>Declared</source>
      <translation>申报类别</translation>
    </message>
    <message>
      <source>Declared as {name}.</source>
      <translation>申报为{name}。</translation>
    </message>
    <message>
      <source>Declared as {name}. Is it?</source>
      <translation>申报为{name}。是否属实？</translation>
    </message>
    <message>
      <source>Declared classes</source>
      <translation>申报类别</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Delete {name}? Pixels that lose this label, reference and validation ones included: {count:,}. Undo brings them back.</source>
      <translation>是否删除“{name}”？将有 {count:,} 个像元失去此标注（含参考像元和验证像元）。可通过撤销恢复。</translation>
    </message>
    <message>
      <source>Delete…</source>
      <translation>删除…</translation>
    </message>
    <message>
      <source>Design the sample…</source>
      <translation>设计样本…</translation>
    </message>
    <message>
      <source>Design the validation sample…</source>
      <translation>设计验证样本…</translation>
    </message>
    <message>
      <source>Differing from their declaration, the surest first</source>
      <translation>与申报不符，最确定的在前</translation>
    </message>
    <message>
      <source>Differing from their declaration: {count:,}.</source>
      <translation>与申报不符：{count:,}。</translation>
    </message>
    <message>
      <source>Disagreements</source>
      <translation>分歧</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭提示</translation>
    </message>
    <message>
      <source>Do not use it</source>
      <translation>不使用该文件</translation>
    </message>
    <message>
      <source>Don't tell me again</source>
      <translation>不再提示</translation>
    </message>
    <message>
      <source>Done editing</source>
      <translation>完成编辑</translation>
    </message>
    <message>
      <source>Double-click a cell to correct it, or select several rows and press F2. A mask hides values such as “3,8-10”, “not 4,5” or “bits 1-3”.</source>
      <translation>双击单元格即可更正；也可选中多行后按 F2。掩膜所遮蔽的值可写作“3,8-10”、“not 4,5”或“bits 1-3”。</translation>
    </message>
    <message>
      <source>Doubt</source>
      <translation>存疑程度</translation>
    </message>
    <message>
      <source>Doubtful ground</source>
      <translation>不确定区域</translation>
    </message>
    <message>
      <source>Drag over the labels to remove. Esc returns to the questions.</source>
      <translation>在要删除的标注上拖动。按 Esc 返回提问。</translation>
    </message>
    <message>
      <source>Drag to paint; drag with the right button to pan.</source>
      <translation>拖动以涂绘；按住右键拖动以平移。</translation>
    </message>
    <message>
      <source>Drag to paint; drag with the right button to pan. Esc returns to the questions.</source>
      <translation>拖动以涂画；按住右键拖动以平移。按 Esc 返回提问。</translation>
    </message>
    <message>
      <source>Draw</source>
      <translation>绘制</translation>
    </message>
    <message>
      <source>Draw a labelled area</source>
      <translation>绘制完整标注区域</translation>
    </message>
    <message>
      <source>Draw a new sample</source>
      <translation>重新抽取样本</translation>
    </message>
    <message>
      <source>Draw a new validation sample…</source>
      <translation>重新抽取验证样本…</translation>
    </message>
    <message>
      <source>Draw an area of interest</source>
      <translation>绘制研究区</translation>
    </message>
    <message>
      <source>Draw the sample</source>
      <translation>抽取样本</translation>
    </message>
    <message>
      <source>Drawing a labelled area</source>
      <translation>正在绘制完整标注区域</translation>
    </message>
    <message>
      <source>Drawing the sample</source>
      <translation>正在抽取样本</translation>
    </message>
    <message>
      <source>Drawing {name}</source>
      <translation>正在绘制“{name}”</translation>
    </message>
    <message>
      <source>Drawn on the map</source>
      <translation>在地图上绘制的范围</translation>
    </message>
    <message>
      <source>Draws</source>
      <translation>平</translation>
    </message>
    <message>
      <source>ENVI ASCII ROI (*.txt)</source>
      <translation>ENVI ASCII ROI (*.txt)</translation>
    </message>
    <message>
      <source>ENVI classification (*.img *.dat *.hdr)</source>
      <translation>ENVI 分类图 (*.img *.dat *.hdr)</translation>
    </message>
    <message>
      <source>ENVI classification (*.img)</source>
      <translation>ENVI 分类图 (*.img)</translation>
    </message>
    <message>
      <source>Each class has a key, and N makes a new class. If you are not sure, press Space: a guess does more harm than no answer. Ctrl+Z takes an answer back.</source>
      <translation>每个类别都有快捷键，按 N 可新建类别。拿不准时请按空格键：乱猜比不答更糟。按 Ctrl+Z 可撤销回答。</translation>
    </message>
    <message>
      <source>Each class was split by how sure the map is, which made {count} strata in all.</source>
      <translation>各类别又按分类图的可信程度细分，共得 {count} 个层。</translation>
    </message>
    <message>
      <source>Each group of labels is predicted by a model trained without it. This is a hint of progress, not the map's accuracy: the pixels that a learner asks about are the hardest in the scene.</source>
      <translation>每组标注都由未用该组训练的模型来预测。这只能提示进展，并非分类图的精度：主动学习所询问的是影像中最难分的像元。</translation>
    </message>
    <message>
      <source>Each has its own cloud mask.</source>
      <translation>每个日期都有自己的云掩膜。</translation>
    </message>
    <message>
      <source>Each image keeps about {count:,} of its labels, evenly spread.</source>
      <translation>每幅影像保留约 {count:,} 个均匀分布的标注。</translation>
    </message>
    <message>
      <source>Each image's own</source>
      <translation>各影像自有</translation>
    </message>
    <message>
      <source>Each parcel is weighted by the area that it stands for. Under each estimate is its 95% interval.</source>
      <translation>每个地块按其代表的面积加权。各估计值下方是其 95% 置信区间。</translation>
    </message>
    <message>
      <source>Each parcel of {name} was given one class, from the mean of its pixels' features, in which those at its rim count for little.</source>
      <translation>{name} 的每个地块根据其像元特征的均值获得一个类别，其中边缘像元的权重很小。</translation>
    </message>
    <message>
      <source>Each pixel of a from-to map says which class it had and which it has. Classes are paired by name. To map change directly, open the images of both dates together instead.</source>
      <translation>转移图的每个像元表示它原来和现在的类别。类别按名称配对。若要直接对变化制图，请改为同时打开两个日期的影像。</translation>
    </message>
    <message>
      <source>Each pixel takes the commonest class around it.</source>
      <translation>每个像元取其周围最多的类别。</translation>
    </message>
    <message>
      <source>Each round's questions appear here, grouped by the model's guess.</source>
      <translation>每轮的问题会按模型的预测分组显示在这里。</translation>
    </message>
    <message>
      <source>Each sample pixel is weighted by the area that it stands for. Under each estimate is its 95% interval. The sample met no pixel in an empty cell.</source>
      <translation>每个样本像元按其代表的面积加权。每个估计值下方是其 95% 置信区间。空白格表示样本中没有此类像元。</translation>
    </message>
    <message>
      <source>Each scene gets a map of its name. A second run does only what is missing or stale.</source>
      <translation>每景影像生成一幅同名分类图。再次运行时只处理缺失或过期的部分。</translation>
    </message>
    <message>
      <source>Earlier answers that they changed: {count:,}. Undo restores them.</source>
      <translation>其中 {count:,} 条改变了先前的判读结果。可通过撤销恢复。</translation>
    </message>
    <message>
      <source>Earlier date</source>
      <translation>上一日期</translation>
    </message>
    <message>
      <source>Earlier labels that this changed: {count:,}.</source>
      <translation>此操作改变了 {count:,} 个已有标注。</translation>
    </message>
    <message>
      <source>Edit a patch of the map</source>
      <translation>编辑分类图的图斑</translation>
    </message>
    <message>
      <source>Edit by hand</source>
      <translation>手动编辑</translation>
    </message>
    <message>
      <source>Edit the map by clicking an object</source>
      <translation>点选对象以编辑分类图</translation>
    </message>
    <message>
      <source>Edit the map in a polygon</source>
      <translation>用多边形编辑分类图</translation>
    </message>
    <message>
      <source>Edit the map with a brush</source>
      <translation>用画笔编辑分类图</translation>
    </message>
    <message>
      <source>Editing the map</source>
      <translation>正在编辑分类图</translation>
    </message>
    <message>
      <source>Edits</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Edits made to the map by hand: {count:,}. They cover {pixels:,} pixels, {share} of the image.</source>
      <translation>对分类图的手动编辑：{count:,} 次，覆盖 {pixels:,} 个像元，占影像的 {share}。</translation>
    </message>
    <message>
      <source>Edits of their map, which are not merged: {n:,}.</source>
      <translation>对方对地图的编辑（不会合并）：{n:,}。</translation>
    </message>
    <message>
      <source>Edits removed: {count:,}. Undo brings them back.</source>
      <translation>已移除 {count:,} 次编辑。撤销可将其恢复。</translation>
    </message>
    <message>
      <source>Elevation, radar or canopy height, on any grid. Your labels are kept.</source>
      <translation>高程、雷达或冠层高度，任意网格均可。已有标注会保留。</translation>
    </message>
    <message>
      <source>Elsewhere…</source>
      <translation>其他位置…</translation>
    </message>
    <message>
      <source>Enlarge</source>
      <translation>扩大</translation>
    </message>
    <message>
      <source>Enlarge the sample</source>
      <translation>扩大样本</translation>
    </message>
    <message>
      <source>Enlarge the tab</source>
      <translation>放大选项卡</translation>
    </message>
    <message>
      <source>Enlarge the validation sample…</source>
      <translation>扩大验证样本…</translation>
    </message>
    <message>
      <source>Enlarge…</source>
      <translation>扩大样本…</translation>
    </message>
    <message>
      <source>Enter accepts the class that clean-up gave it: {name}.</source>
      <translation>按 Enter 接受后处理所给的类别：{name}。</translation>
    </message>
    <message>
      <source>Enter accepts {name} ({confidence}%).</source>
      <translation>按 Enter 接受“{name}”（{confidence}%）。</translation>
    </message>
    <message>
      <source>Enter accepts {name}.</source>
      <translation>按 Enter 接受“{name}”。</translation>
    </message>
    <message>
      <source>Equally</source>
      <translation>等量分配</translation>
    </message>
    <message>
      <source>Eraser</source>
      <translation>橡皮擦</translation>
    </message>
    <message>
      <source>Erasing labels</source>
      <translation>正在擦除标注</translation>
    </message>
    <message>
      <source>Error reduction among random pixels</source>
      <translation>误差缩减（随机像元）</translation>
    </message>
    <message>
      <source>Error reduction among the doubtful</source>
      <translation>误差缩减（不确定像元）</translation>
    </message>
    <message>
      <source>Estimate</source>
      <translation>估计值</translation>
    </message>
    <message>
      <source>Estimate for the sampled area only, not for the whole map</source>
      <translation>仅针对抽样范围的估计，不代表整幅分类图</translation>
    </message>
    <message>
      <source>Estimate from a probability sample</source>
      <translation>基于概率样本的估计</translation>
    </message>
    <message>
      <source>Estimate from an unfinished probability sample</source>
      <translation>基于未判读完的概率样本的估计</translation>
    </message>
    <message>
      <source>Estimated area, ha</source>
      <translation>估计面积（公顷）</translation>
    </message>
    <message>
      <source>Estimated area, m²</source>
      <translation>估计面积（平方米）</translation>
    </message>
    <message>
      <source>Estimated area, pixels</source>
      <translation>估计面积（像元）</translation>
    </message>
    <message>
      <source>Estimates</source>
      <translation>估计结果</translation>
    </message>
    <message>
      <source>Estimating accuracy</source>
      <translation>正在估计精度</translation>
    </message>
    <message>
      <source>Every class is left out of the map, so there is nothing to validate. Put one back.</source>
      <translation>所有类别都已从分类图中排除，没有可验证的内容。请至少恢复一个类别。</translation>
    </message>
    <message>
      <source>Every date is left out. Use at least one.</source>
      <translation>所有日期都被排除了。请至少使用一个。</translation>
    </message>
    <message>
      <source>Every parcel is answered or agrees with its declaration.</source>
      <translation>每个地块都已回答，或与申报一致。</translation>
    </message>
    <message>
      <source>Every parcel of {path} is too small for the image's pixels, clouded or outside the image. Use finer or clearer imagery.</source>
      <translation>{path} 的所有地块都小于影像像元、被云遮挡或位于影像之外。请使用分辨率更高或更清晰的影像。</translation>
    </message>
    <message>
      <source>Every pixel gets a class.</source>
      <translation>每个像元都有类别。</translation>
    </message>
    <message>
      <source>Every pixel has an answer. Next, import a reference set from the File menu, or export.</source>
      <translation>所有像元都已有回答。下一步请从“文件”菜单导入参考数据集，或导出结果。</translation>
    </message>
    <message>
      <source>Every pixel of {path} is also a training pixel, so nothing is left to score. Use a reference that was not trained on.</source>
      <translation>{path} 的所有像元都是训练像元，没有可用于评价的像元。请使用未参与训练的参考数据。</translation>
    </message>
    <message>
      <source>Every pixel there has a label or no data, so nothing was changed.</source>
      <translation>那里的像元都已有标注或没有数据，未作任何更改。</translation>
    </message>
    <message>
      <source>Every shape is</source>
      <translation>所有图形均为</translation>
    </message>
    <message>
      <source>Every worker that took this scene died. Give the workers more memory.</source>
      <translation>处理这景影像的工作节点均已退出。请为工作节点分配更多内存。</translation>
    </message>
    <message>
      <source>Excel (*.xlsx)</source>
      <translation>Excel (*.xlsx)</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export everything to a folder</source>
      <translation>全部导出到文件夹</translation>
    </message>
    <message>
      <source>Export everything to a folder…</source>
      <translation>全部导出到文件夹…</translation>
    </message>
    <message>
      <source>Export its bands from QGIS as GeoTIFFs. NASA's AppEEARS also delivers MODIS and ASTER as GeoTIFF or netCDF.</source>
      <translation>请在 QGIS 中将其波段导出为 GeoTIFF。NASA 的 AppEEARS 也能以 GeoTIFF 或 netCDF 格式提供 MODIS 和 ASTER 数据。</translation>
    </message>
    <message>
      <source>Export objects</source>
      <translation>导出对象</translation>
    </message>
    <message>
      <source>Export objects…</source>
      <translation>导出对象…</translation>
    </message>
    <message>
      <source>Export the confusion matrix</source>
      <translation>导出混淆矩阵</translation>
    </message>
    <message>
      <source>Export the confusion matrix…</source>
      <translation>导出混淆矩阵…</translation>
    </message>
    <message>
      <source>Export the disagreements</source>
      <translation>导出分歧</translation>
    </message>
    <message>
      <source>Export the labels</source>
      <translation>导出标注</translation>
    </message>
    <message>
      <source>Export the labels…</source>
      <translation>导出标注…</translation>
    </message>
    <message>
      <source>Export the map</source>
      <translation>导出分类图</translation>
    </message>
    <message>
      <source>Export the map…</source>
      <translation>导出分类图…</translation>
    </message>
    <message>
      <source>Export the model</source>
      <translation>导出模型</translation>
    </message>
    <message>
      <source>Export the model for LIBSVM</source>
      <translation>导出 LIBSVM 模型</translation>
    </message>
    <message>
      <source>Export the model for LIBSVM…</source>
      <translation>导出 LIBSVM 模型…</translation>
    </message>
    <message>
      <source>Export the model…</source>
      <translation>导出模型…</translation>
    </message>
    <message>
      <source>Export the probabilities</source>
      <translation>导出概率</translation>
    </message>
    <message>
      <source>Export the probabilities…</source>
      <translation>导出概率…</translation>
    </message>
    <message>
      <source>Export writes the map that you see. Choose a folder for it.</source>
      <translation>导出的即是当前所见的分类图。请为其选择文件夹。</translation>
    </message>
    <message>
      <source>Exported to {path}</source>
      <translation>已导出到 {path}</translation>
    </message>
    <message>
      <source>Exporting</source>
      <translation>正在导出</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>Extra layer</source>
      <translation>附加图层</translation>
    </message>
    <message>
      <source>Extra layers</source>
      <translation>附加图层</translation>
    </message>
    <message>
      <source>F1</source>
      <translation>F1</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Fails</source>
      <translation>不合格</translation>
    </message>
    <message>
      <source>Farmland seen by AVIRIS: 200 bands, 16 classes</source>
      <translation>AVIRIS 农田影像：200 个波段，16 个类别</translation>
    </message>
    <message>
      <source>Feature space</source>
      <translation>特征空间</translation>
    </message>
    <message>
      <source>Features that matter</source>
      <translation>重要的特征</translation>
    </message>
    <message>
      <source>Fields whose names were taken are numbered: {names}.</source>
      <translation>名称已被占用的字段加上了编号：{names}。</translation>
    </message>
    <message>
      <source>Fields with no question</source>
      <translation>未被提问的地块</translation>
    </message>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Files of &amp;type:</source>
      <translation>文件类型(&amp;T)：</translation>
    </message>
    <message>
      <source>Fill each date's clouds from the other dates</source>
      <translation>用其他日期填补各日期的云区</translation>
    </message>
    <message>
      <source>Fill value</source>
      <translation>填充值</translation>
    </message>
    <message>
      <source>Find</source>
      <translation>查找</translation>
    </message>
    <message>
      <source>Find a class</source>
      <translation>查找类别</translation>
    </message>
    <message>
      <source>Find a class by name…</source>
      <translation>按名称查找类别…</translation>
    </message>
    <message>
      <source>Find an index</source>
      <translation>查找指数</translation>
    </message>
    <message>
      <source>Find it…</source>
      <translation>查找…</translation>
    </message>
    <message>
      <source>Finding the object</source>
      <translation>正在查找对象</translation>
    </message>
    <message>
      <source>Fine detail (about {minutes:,.0f} min)</source>
      <translation>精细模式（约 {minutes:,.0f} 分钟）</translation>
    </message>
    <message>
      <source>Fine detail (about {seconds} s)</source>
      <translation>精细模式（约 {seconds} 秒）</translation>
    </message>
    <message>
      <source>Fine detail chooses its own features, which look at each pixel's surroundings. Leave the features and the context on automatic, or choose quick detail.</source>
      <translation>精细模式会自行选择特征，并使用每个像元的邻域。请将特征和空间上下文设为自动，或改用快速模式。</translation>
    </message>
    <message>
      <source>Fine detail gives sharper outlines, and finds smaller things.</source>
      <translation>精细模式的轮廓更清晰，也能找到更小的地物。</translation>
    </message>
    <message>
      <source>Fine detail is not used: it needs the networks, and an aerial image or the like, with pixels of 5 m or less.</source>
      <translation>未使用精细模式：它需要预训练网络，以及像元不大于 5 米的航空影像或类似影像。</translation>
    </message>
    <message>
      <source>Finish</source>
      <translation>修整</translation>
    </message>
    <message>
      <source>Finish the map</source>
      <translation>修整分类图</translation>
    </message>
    <message>
      <source>Fits none of the tiles</source>
      <translation>与任何分幅都不匹配</translation>
    </message>
    <message>
      <source>For a narrower interval, enlarge the sample. The answers that you gave stay.</source>
      <translation>若需更窄的置信区间，可扩大样本。已有的判读结果会保留。</translation>
    </message>
    <message>
      <source>For the pixels that could not be identified ({count:,}), the intervals allow the map to be right, or wrong, only half as often as on the rest of their class.</source>
      <translation>对于无法判读的像元（{count:,} 个），置信区间允许分类图在其上的正确率或错误率仅为同类其余像元的一半。</translation>
    </message>
    <message>
      <source>For the reader: the purpose, the sources, what the classes mean</source>
      <translation>写给读者：用途、数据来源、各类别的含义</translation>
    </message>
    <message>
      <source>For validation, a random sample of {size:,} pixels was drawn with the map's classes as strata (random seed {seed}), allocated {allocation}.</source>
      <translation>验证时以分类图的类别为层，随机抽取 {size:,} 个像元（随机种子 {seed}），分配方式为{allocation}。</translation>
    </message>
    <message>
      <source>For validation, {size:,} whole parcels were drawn at random (seed {seed}) from {strata} strata of class and size, and were presented in shuffled order without the map's class. Each stratum was weighted by its parcels or by its area (Olofsson et al. 2014; Stehman 2014).</source>
      <translation>验证时，从按类别和大小划分的 {strata} 个层中随机抽取了 {size:,} 个完整地块（随机种子 {seed}），以打乱的顺序呈现，且不显示分类图的类别。各层按地块数或面积加权（Olofsson et al. 2014; Stehman 2014）。</translation>
    </message>
    <message>
      <source>Forget my corrections</source>
      <translation>撤销我的更正</translation>
    </message>
    <message>
      <source>Freezing the map</source>
      <translation>正在冻结分类图</translation>
    </message>
    <message>
      <source>From</source>
      <translation>原类别</translation>
    </message>
    <message>
      <source>From a file…</source>
      <translation>来自文件…</translation>
    </message>
    <message>
      <source>From now on, the labels that you give carry this name in exports and merges.</source>
      <translation>从现在起，你给出的标注在导出和合并时都带有这个名字。</translation>
    </message>
    <message>
      <source>From records or another map</source>
      <translation>来自档案或其他地图</translation>
    </message>
    <message>
      <source>From the map</source>
      <translation>由分类图生成</translation>
    </message>
    <message>
      <source>From the {count:,} pixels compared, agreement with the interpreter and its 95% confidence interval were estimated at {overall}.</source>
      <translation>根据比较的 {count:,} 个像元，与判读的一致性及其 95% 置信区间估计为 {overall}。</translation>
    </message>
    <message>
      <source>From the {count:,} pixels compared, overall accuracy and its 95% confidence interval were estimated at {overall}.</source>
      <translation>根据参与比较的 {count:,} 个像元，总体精度及其 95% 置信区间估计为 {overall}。</translation>
    </message>
    <message>
      <source>Gallery</source>
      <translation>批量确认</translation>
    </message>
    <message>
      <source>Gamma</source>
      <translation>Gamma</translation>
    </message>
    <message>
      <source>GeoJSON (*.geojson)</source>
      <translation>GeoJSON (*.geojson)</translation>
    </message>
    <message>
      <source>GeoPackage (*.gpkg)</source>
      <translation>GeoPackage (*.gpkg)</translation>
    </message>
    <message>
      <source>GeoTIFF (*.tif *.tiff)</source>
      <translation>GeoTIFF (*.tif *.tiff)</translation>
    </message>
    <message>
      <source>GeoTIFF (*.tif)</source>
      <translation>GeoTIFF (*.tif)</translation>
    </message>
    <message>
      <source>Give a size in metres, of at least the image's own {size:.4g}.</source>
      <translation>请输入以米为单位的大小，不得小于影像本身的 {size:.4g}。</translation>
    </message>
    <message>
      <source>Given as</source>
      <translation>坐标类型</translation>
    </message>
    <message>
      <source>Go</source>
      <translation>转到</translation>
    </message>
    <message>
      <source>Go on asking</source>
      <translation>继续提问</translation>
    </message>
    <message>
      <source>Go on from there</source>
      <translation>继续上次的工作</translation>
    </message>
    <message>
      <source>Go on to Export</source>
      <translation>转到“导出”</translation>
    </message>
    <message>
      <source>Go on to Label</source>
      <translation>前往“标注”</translation>
    </message>
    <message>
      <source>Go on to Validate</source>
      <translation>转到“验证”</translation>
    </message>
    <message>
      <source>Go on without it</source>
      <translation>不用该文件，继续</translation>
    </message>
    <message>
      <source>Go to</source>
      <translation>转到</translation>
    </message>
    <message>
      <source>Go to a coordinate</source>
      <translation>转到坐标</translation>
    </message>
    <message>
      <source>Go to a coordinate…</source>
      <translation>转到坐标…</translation>
    </message>
    <message>
      <source>Got it</source>
      <translation>知道了</translation>
    </message>
    <message>
      <source>Green</source>
      <translation>绿</translation>
    </message>
    <message>
      <source>Grey dots are the scene and coloured ones your labels. Click one to see it on the map.</source>
      <translation>灰点为影像像元，彩色点为您的标注。单击一个点可在地图上查看。</translation>
    </message>
    <message>
      <source>Ground that only one of the two dates shows gets no class.</source>
      <translation>只在其中一个日期可见的地面不赋类别。</translation>
    </message>
    <message>
      <source>Groups</source>
      <translation>类别组</translation>
    </message>
    <message>
      <source>Hard to tell apart</source>
      <translation>难以区分的类别</translation>
    </message>
    <message>
      <source>Hectares</source>
      <translation>公顷</translation>
    </message>
    <message>
      <source>Hide the labels and ask</source>
      <translation>隐藏标注并提问</translation>
    </message>
    <message>
      <source>Hides</source>
      <translation>遮蔽值</translation>
    </message>
    <message>
      <source>Highest entropy</source>
      <translation>最大熵</translation>
    </message>
    <message>
      <source>Holds a date of the series</source>
      <translation>含时间序列的一个日期</translation>
    </message>
    <message>
      <source>Holds a tile of the mosaic</source>
      <translation>含镶嵌影像的一个分幅</translation>
    </message>
    <message>
      <source>Holds bands of the image</source>
      <translation>含影像的波段</translation>
    </message>
    <message>
      <source>Holds classes, as labels or a map do</source>
      <translation>内容为类别，类似标注或分类图</translation>
    </message>
    <message>
      <source>Holds no data</source>
      <translation>没有数据</translation>
    </message>
    <message>
      <source>Holds one value everywhere</source>
      <translation>所有值都相同</translation>
    </message>
    <message>
      <source>How far the map's mean confidence there falls short of 100%.</source>
      <translation>该影像上分类图的平均置信度与 100% 的差距。</translation>
    </message>
    <message>
      <source>How many times as likely the class is as the declared one.</source>
      <translation>该类别的可能性是申报类别的多少倍。</translation>
    </message>
    <message>
      <source>How much of a class changes when this band or date is guessed from the others.</source>
      <translation>用其他波段或日期推算此项时，类别发生变化的比例。</translation>
    </message>
    <message>
      <source>How much of a class changes without those features.</source>
      <translation>去掉这些特征后，类别发生变化的比例。</translation>
    </message>
    <message>
      <source>How much of each pair's ground the model expects to have mixed up. Label more, or merge.</source>
      <translation>模型预计每对类别之间混淆的面积比例。可增加标注，或合并类别。</translation>
    </message>
    <message>
      <source>How much of the map each gives by itself, where 0% is chance.</source>
      <translation>仅凭该项能还原分类图的程度，0% 相当于随机猜测。</translation>
    </message>
    <message>
      <source>How the model learns</source>
      <translation>模型如何学习</translation>
    </message>
    <message>
      <source>How the reference classes were found has not been stated. If they were judged on the image that made the map, these figures are likely to be too high.</source>
      <translation>未说明参考类别的获取方式。若是在用于制图的影像上判读的，这些数字很可能偏高。</translation>
    </message>
    <message>
      <source>How to get them</source>
      <translation>如何获取</translation>
    </message>
    <message>
      <source>How were the reference classes found?</source>
      <translation>参考类别是如何获得的？</translation>
    </message>
    <message>
      <source>If it helps</source>
      <translation>有帮助时使用</translation>
    </message>
    <message>
      <source>If not, a pixel is mapped only if it is clear on every date.</source>
      <translation>若不填补，则只对所有日期都无云的像元制图。</translation>
    </message>
    <message>
      <source>If the model has any</source>
      <translation>模型用到时才需要</translation>
    </message>
    <message>
      <source>If you slipped, choose the right class. The report counts corrections.</source>
      <translation>如有误判，请选择正确的类别。报告会统计更正次数。</translation>
    </message>
    <message>
      <source>Image</source>
      <translation>影像</translation>
    </message>
    <message>
      <source>Imagery</source>
      <translation>影像</translation>
    </message>
    <message>
      <source>Images</source>
      <translation>影像集</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>Import a folder of masks</source>
      <translation>导入标注掩膜文件夹</translation>
    </message>
    <message>
      <source>Import a folder of masks…</source>
      <translation>导入标注掩膜文件夹…</translation>
    </message>
    <message>
      <source>Import a labelled area</source>
      <translation>导入完整标注区域</translation>
    </message>
    <message>
      <source>Import a labelled area…</source>
      <translation>导入完整标注区域…</translation>
    </message>
    <message>
      <source>Import a reference set</source>
      <translation>导入参考数据集</translation>
    </message>
    <message>
      <source>Import a reference set…</source>
      <translation>导入参考数据集…</translation>
    </message>
    <message>
      <source>Import labels</source>
      <translation>导入标注</translation>
    </message>
    <message>
      <source>Import labels…</source>
      <translation>导入标注…</translation>
    </message>
    <message>
      <source>Import {name}</source>
      <translation>导入 {name}</translation>
    </message>
    <message>
      <source>Import…</source>
      <translation>导入…</translation>
    </message>
    <message>
      <source>In a raster, 0 is</source>
      <translation>栅格中的 0 表示</translation>
    </message>
    <message>
      <source>In a terminal, run “quadrat weights”. It downloads 291 MB, once, into {folder}.

With no network here, run it on another computer, bring that folder over, and run “quadrat weights --from FOLDER”.

Then open this project again. Your labels stay, and the map uses the networks if they help.</source>
      <translation>请在终端中运行“quadrat weights”。它会把 291 MB 的文件下载到 {folder}，只需一次。

如果本机没有网络，请在另一台计算机上运行，把该文件夹拷贝过来，再运行“quadrat weights --from 文件夹”。

然后重新打开本项目。标注都会保留；如果预训练网络有帮助，分类图就会使用它们。</translation>
    </message>
    <message>
      <source>In another format than the rasters beside it</source>
      <translation>与同目录的栅格格式不同</translation>
    </message>
    <message>
      <source>In its own close-ups</source>
      <translation>单独显示局部放大图</translation>
    </message>
    <message>
      <source>In proportion to area</source>
      <translation>按面积比例</translation>
    </message>
    <message>
      <source>In the labelled area, that includes labels that were left out. Give each one class.</source>
      <translation>在完整标注区域内，这也包括被略去的标注。请为每个标注指定一个类别。</translation>
    </message>
    <message>
      <source>In the sample</source>
      <translation>样本量</translation>
    </message>
    <message>
      <source>In {path}, the list “{key}” has no closing brace. The header is cut short or was edited wrongly: restore it.</source>
      <translation>{path} 中的列表“{key}”缺少右花括号。头文件不完整或被误改，请将其恢复。</translation>
    </message>
    <message>
      <source>In {path}, {name} does not hold real numbers. Save it as a full, real array.</source>
      <translation>{path} 中的 {name} 不是实数数组。请将其保存为非稀疏的实数数组。</translation>
    </message>
    <message>
      <source>In {path}, “{key} = {value}” cannot be used. Correct the header, or save the image as a GeoTIFF.</source>
      <translation>{path} 中的“{key} = {value}”无法使用。请更正头文件，或将影像另存为 GeoTIFF。</translation>
    </message>
    <message>
      <source>Indian Pines</source>
      <translation>Indian Pines</translation>
    </message>
    <message>
      <source>Indices</source>
      <translation>指数</translation>
    </message>
    <message>
      <source>Indices…</source>
      <translation>指数…</translation>
    </message>
    <message>
      <source>Into</source>
      <translation>改为</translation>
    </message>
    <message>
      <source>IoU</source>
      <translation>交并比</translation>
    </message>
    <message>
      <source>IoU and F1 by class</source>
      <translation>各类别的交并比与 F1</translation>
    </message>
    <message>
      <source>Is this {name}, or something else? To map more classes than one, press N.</source>
      <translation>这是{name}，还是其他？若要区分更多类别，请按 N。</translation>
    </message>
    <message>
      <source>It improves with every answer. Hold Z to look under it, and click any wrong pixel to correct it. The strip below says when you can stop.</source>
      <translation>每回答一次，它都会改进。按住 Z 可查看下方的影像，点击分错的像元即可纠正。下方的状态条会提示何时可以停止。</translation>
    </message>
    <message>
      <source>It is a point cloud. Grid it to a GeoTIFF first, with QGIS or PDAL.</source>
      <translation>这是点云。请先用 QGIS 或 PDAL 将其栅格化为 GeoTIFF。</translation>
    </message>
    <message>
      <source>It is computed once, in the background, while you go on labelling.</source>
      <translation>只需在后台计算一次，其间可以继续标注。</translation>
    </message>
    <message>
      <source>It is of {found}, and the model of {own}, another season.</source>
      <translation>它的日期是 {found}，而模型的是 {own}，季节不同。</translation>
    </message>
    <message>
      <source>It may be of another season, landscape or sensor, or in other units, which --scale and --offset can state.</source>
      <translation>它可能来自其他季节、地貌或传感器，也可能单位不同；单位可用 --scale 和 --offset 指定。</translation>
    </message>
    <message>
      <source>It may hold two crops.</source>
      <translation>其中可能有两种作物。</translation>
    </message>
    <message>
      <source>Its 95% interval</source>
      <translation>其 95% 置信区间</translation>
    </message>
    <message>
      <source>Its RBF kernel had gamma = {gamma:.3g} on features of total variance 1, and C = {c:g}.</source>
      <translation>其 RBF 核参数 gamma = {gamma:.3g}（特征总方差为 1），惩罚系数 C = {c:g}。</translation>
    </message>
    <message>
      <source>Its close-ups stand beside those of the image. Untick this to lay it over them.</source>
      <translation>其局部放大图与影像的并排显示。取消勾选则叠加在影像之上。</translation>
    </message>
    <message>
      <source>Its grid differs, so each pixel of the image took the class at its centre.</source>
      <translation>其格网不同，因此影像的每个像元取其中心处的类别。</translation>
    </message>
    <message>
      <source>Its labelled pixels.</source>
      <translation>该影像上已标注的像元数。</translation>
    </message>
    <message>
      <source>Its labels, tested on its reference set</source>
      <translation>本项目的标注，用其参考数据集测试</translation>
    </message>
    <message>
      <source>Its truth</source>
      <translation>对应真值</translation>
    </message>
    <message>
      <source>Kappa</source>
      <translation>Kappa</translation>
    </message>
    <message>
      <source>Kappa, weighted by area</source>
      <translation>Kappa（按面积加权）</translation>
    </message>
    <message>
      <source>Kappa: {grade}</source>
      <translation>Kappa：{grade}</translation>
    </message>
    <message>
      <source>Keep answering, and label {names} if you see any.</source>
      <translation>请继续回答；如果看到{names}，请点击标注。</translation>
    </message>
    <message>
      <source>Keep answering: more labels are likely to help.</source>
      <translation>请继续回答：更多标注很可能提高精度。</translation>
    </message>
    <message>
      <source>Keep mine</source>
      <translation>保留我的</translation>
    </message>
    <message>
      <source>Keyboard shortcuts</source>
      <translation>键盘快捷键</translation>
    </message>
    <message>
      <source>Keys</source>
      <translation>按键</translation>
    </message>
    <message>
      <source>LIBSVM could not write it</source>
      <translation>LIBSVM 无法写入该文件</translation>
    </message>
    <message>
      <source>LIBSVM does not predict the same with it</source>
      <translation>LIBSVM 用该文件得到的预测结果不一致</translation>
    </message>
    <message>
      <source>LIBSVM model (*.model)</source>
      <translation>LIBSVM 模型 (*.model)</translation>
    </message>
    <message>
      <source>LIBSVM model…</source>
      <translation>LIBSVM 模型…</translation>
    </message>
    <message>
      <source>Label</source>
      <translation>标注</translation>
    </message>
    <message>
      <source>Labelled as {name}.</source>
      <translation>已标注为“{name}”。</translation>
    </message>
    <message>
      <source>Labelled picture</source>
      <translation>所标注的图片</translation>
    </message>
    <message>
      <source>Labelled pixels that lie in no parcel, and are not used: {count:,}.</source>
      <translation>不在任何地块内而未使用的标注像元：{count:,}。</translation>
    </message>
    <message>
      <source>Labelling the region</source>
      <translation>正在标注区域</translation>
    </message>
    <message>
      <source>Labels</source>
      <translation>标注</translation>
    </message>
    <message>
      <source>Labels at places that are in dispute already: {n:,}. Settle those, and merge again.</source>
      <translation>位于已有分歧处的标注：{n:,}。请先裁定这些分歧，再重新合并。</translation>
    </message>
    <message>
      <source>Labels by class</source>
      <translation>各类别的标注数</translation>
    </message>
    <message>
      <source>Labels carried over from earlier images or from files of spectra numbered {count:,}.</source>
      <translation>沿用自先前影像或光谱文件的标注共 {count:,} 个。</translation>
    </message>
    <message>
      <source>Labels left out because their pixels are masked: {count:,}.</source>
      <translation>有 {count:,} 个标注因像元被掩膜而排除。</translation>
    </message>
    <message>
      <source>Labels left out with their image: {n:,}.</source>
      <translation>随影像一起略去的标注：{n:,}。</translation>
    </message>
    <message>
      <source>Labels left out, on your validation sample: {n:,}.</source>
      <translation>因位于你的验证样本上而略去的标注：{n:,}。</translation>
    </message>
    <message>
      <source>Labels of {name}</source>
      <translation>作为 {name} 的标注</translation>
    </message>
    <message>
      <source>Labels read: {labels:,}. Classes: {classes}.</source>
      <translation>已读取 {labels:,} 个标注，共 {classes} 个类别。</translation>
    </message>
    <message>
      <source>Labels that share one of your coarser pixels: {n:,}.</source>
      <translation>落在你的同一个较粗像元中的标注：{n:,}。</translation>
    </message>
    <message>
      <source>Labels that were drawn, picked or imported by the analyst numbered {count:,}.</source>
      <translation>由分析人员绘制、选取或导入的标注共 {count:,} 个。</translation>
    </message>
    <message>
      <source>Labels to learn from</source>
      <translation>用于训练的标注</translation>
    </message>
    <message>
      <source>Labels worth a second look: {count}. See the Labels tab.</source>
      <translation>有 {count} 个标注建议复查，请见“标注”选项卡。</translation>
    </message>
    <message>
      <source>Labels…</source>
      <translation>标注…</translation>
    </message>
    <message>
      <source>Landsat Level 2</source>
      <translation>Landsat 2 级产品</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Later date</source>
      <translation>下一日期</translation>
    </message>
    <message>
      <source>Latitude, longitude</source>
      <translation>纬度, 经度</translation>
    </message>
    <message>
      <source>Layer</source>
      <translation>图层</translation>
    </message>
    <message>
      <source>Layer or array</source>
      <translation>图层或数组</translation>
    </message>
    <message>
      <source>Layers</source>
      <translation>图层</translation>
    </message>
    <message>
      <source>Lead in area</source>
      <translation>曲线下面积之差</translation>
    </message>
    <message>
      <source>Learning curve</source>
      <translation>学习曲线</translation>
    </message>
    <message>
      <source>Learning curves</source>
      <translation>学习曲线</translation>
    </message>
    <message>
      <source>Learning settings</source>
      <translation>学习设置</translation>
    </message>
    <message>
      <source>Learning settings…</source>
      <translation>学习设置…</translation>
    </message>
    <message>
      <source>Least area</source>
      <translation>最小面积</translation>
    </message>
    <message>
      <source>Least confidence</source>
      <translation>最低置信度</translation>
    </message>
    <message>
      <source>Leave it out</source>
      <translation>排除该波段</translation>
    </message>
    <message>
      <source>Leave out</source>
      <translation>排除</translation>
    </message>
    <message>
      <source>Leave out of the map</source>
      <translation>从分类图中排除</translation>
    </message>
    <message>
      <source>Leave out of the map, or put back…</source>
      <translation>从分类图中排除或恢复…</translation>
    </message>
    <message>
      <source>Leave pixels unclassified where the model is less sure.</source>
      <translation>模型置信度低于此值的像元保持未分类。</translation>
    </message>
    <message>
      <source>Leave the image out</source>
      <translation>排除该影像</translation>
    </message>
    <message>
      <source>Left out</source>
      <translation>略去</translation>
    </message>
    <message>
      <source>Left out because the reference gives them no class: {count:,}.</source>
      <translation>因参考数据未给出类别而排除：{count:,} 个。</translation>
    </message>
    <message>
      <source>Left out because their dates do not hold {span}: {n:,}.</source>
      <translation>因日期不包含 {span} 而未采用：{n:,}。</translation>
    </message>
    <message>
      <source>Left out because their “{field}” holds no answer: {n:,}.</source>
      <translation>因“{field}”未填答案而略去：{n:,}。</translation>
    </message>
    <message>
      <source>Left out because they lie on nodata or a mask: {n:,}.</source>
      <translation>因位于无数据区或掩膜内而排除：{n:,} 个。</translation>
    </message>
    <message>
      <source>Left out because they lie outside the image: {n:,}.</source>
      <translation>因位于影像之外而排除：{n:,} 个。</translation>
    </message>
    <message>
      <source>Left out because two classes claim the same pixel: {n:,}.</source>
      <translation>因同一像元被标为两个类别而排除：{n:,} 个。</translation>
    </message>
    <message>
      <source>Left out by you</source>
      <translation>由您排除</translation>
    </message>
    <message>
      <source>Left out: {reason}</source>
      <translation>已排除：{reason}</translation>
    </message>
    <message>
      <source>Let the truth answer this round</source>
      <translation>用真值回答本轮</translation>
    </message>
    <message>
      <source>Lift shadows</source>
      <translation>提亮阴影</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Light where the chosen class is likely</source>
      <translation>越亮表示越可能是所选类别</translation>
    </message>
    <message>
      <source>Line {line} of {path} has the code “{code}”. Write a whole number, or leave it empty.</source>
      <translation>{path} 第 {line} 行的代码为“{code}”。请写整数，或留空。</translation>
    </message>
    <message>
      <source>Line {line} of {path} has the colour “{colour}”. Write it as #rrggbb, or leave it empty.</source>
      <translation>{path} 第 {line} 行的颜色为“{colour}”。请写成 #rrggbb 格式，或留空。</translation>
    </message>
    <message>
      <source>Logistic regression</source>
      <translation>逻辑回归</translation>
    </message>
    <message>
      <source>Looking at the whole scene</source>
      <translation>正在查看整幅影像</translation>
    </message>
    <message>
      <source>Looking for scenes…</source>
      <translation>正在查找影像…</translation>
    </message>
    <message>
      <source>Looks more like</source>
      <translation>更像是</translation>
    </message>
    <message>
      <source>Losses</source>
      <translation>负</translation>
    </message>
    <message>
      <source>Made with Quadrat {version}</source>
      <translation>由 Quadrat {version} 生成</translation>
    </message>
    <message>
      <source>Magenta where the model is unsure</source>
      <translation>品红色表示模型没有把握之处</translation>
    </message>
    <message>
      <source>Magic wand</source>
      <translation>魔棒</translation>
    </message>
    <message>
      <source>Majority filter</source>
      <translation>众数滤波</translation>
    </message>
    <message>
      <source>Make a table by zone…</source>
      <translation>生成分区统计表…</translation>
    </message>
    <message>
      <source>Make every map again, over any file in the way</source>
      <translation>重新生成全部分类图，并覆盖同名文件</translation>
    </message>
    <message>
      <source>Make the from-to map…</source>
      <translation>生成转移图…</translation>
    </message>
    <message>
      <source>Make the maps</source>
      <translation>开始分类</translation>
    </message>
    <message>
      <source>Manual</source>
      <translation>用户手册</translation>
    </message>
    <message>
      <source>Map</source>
      <translation>分类图</translation>
    </message>
    <message>
      <source>Map another image with this model…</source>
      <translation>用此模型对另一幅影像分类…</translation>
    </message>
    <message>
      <source>Map count</source>
      <translation>分类图计数</translation>
    </message>
    <message>
      <source>Map each tile without its neighbours' edges</source>
      <translation>各图幅单独制图，不读取相邻图幅的边缘</translation>
    </message>
    <message>
      <source>Map it anyway</source>
      <translation>仍然制图</translation>
    </message>
    <message>
      <source>Map many scenes</source>
      <translation>批量分类</translation>
    </message>
    <message>
      <source>Map many scenes…</source>
      <translation>批量分类…</translation>
    </message>
    <message>
      <source>Map this class wherever its probability reaches the threshold, and nowhere else.</source>
      <translation>仅在概率达到阈值处划为此类别。</translation>
    </message>
    <message>
      <source>Map view</source>
      <translation>地图视图</translation>
    </message>
    <message>
      <source>Map x, y</source>
      <translation>地图坐标 x, y</translation>
    </message>
    <message>
      <source>Mapped</source>
      <translation>已分类</translation>
    </message>
    <message>
      <source>Mapped area, ha</source>
      <translation>图上面积（公顷）</translation>
    </message>
    <message>
      <source>Mapped area, m²</source>
      <translation>图上面积（平方米）</translation>
    </message>
    <message>
      <source>Mapped hectares</source>
      <translation>图上面积（公顷）</translation>
    </message>
    <message>
      <source>Mapped pixels</source>
      <translation>图上像元数</translation>
    </message>
    <message>
      <source>Mapped: {amount}</source>
      <translation>图上面积：{amount}</translation>
    </message>
    <message>
      <source>Mapping</source>
      <translation>正在分类</translation>
    </message>
    <message>
      <source>Maps</source>
      <translation>分类图</translation>
    </message>
    <message>
      <source>Map…</source>
      <translation>分类图…</translation>
    </message>
    <message>
      <source>Mark the next validation answer as a best guess</source>
      <translation>将下一个验证判读标记为不确定</translation>
    </message>
    <message>
      <source>Marked as bad in the file</source>
      <translation>文件中标记为坏波段</translation>
    </message>
    <message>
      <source>Mask</source>
      <translation>掩膜</translation>
    </message>
    <message>
      <source>Mask clouds by the product's quality band</source>
      <translation>用产品的质量波段做云掩膜</translation>
    </message>
    <message>
      <source>Masks</source>
      <translation>掩膜</translation>
    </message>
    <message>
      <source>Masks left out {count:,} pixels, {share:.1%} of the image.</source>
      <translation>掩膜排除了 {count:,} 个像元，占影像的 {share:.1%}。</translation>
    </message>
    <message>
      <source>Matrix…</source>
      <translation>混淆矩阵…</translation>
    </message>
    <message>
      <source>Mean IoU</source>
      <translation>平均交并比</translation>
    </message>
    <message>
      <source>Means over the seeds, in bands of one standard deviation.</source>
      <translation>曲线为各随机种子的均值，色带为一个标准差的范围。</translation>
    </message>
    <message>
      <source>Measure</source>
      <translation>指标</translation>
    </message>
    <message>
      <source>Mend what is still wrong with Polygon, Brush, Object or Patch. Then go on to Validate.</source>
      <translation>用多边形、画笔、对象或图斑工具修正剩余的错误，然后转到“验证”。</translation>
    </message>
    <message>
      <source>Merge</source>
      <translation>合并</translation>
    </message>
    <message>
      <source>Merge a colleague's project</source>
      <translation>合并同事的项目</translation>
    </message>
    <message>
      <source>Merge a colleague's project…</source>
      <translation>合并同事的项目…</translation>
    </message>
    <message>
      <source>Merge into another class…</source>
      <translation>合并到其他类别…</translation>
    </message>
    <message>
      <source>Merge theirs…</source>
      <translation>合并对方的…</translation>
    </message>
    <message>
      <source>Merge {name}</source>
      <translation>合并 {name}</translation>
    </message>
    <message>
      <source>Merge {name} into</source>
      <translation>将“{name}”合并到</translation>
    </message>
    <message>
      <source>Metadata</source>
      <translation>元数据</translation>
    </message>
    <message>
      <source>Methods</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Metres a pixel</source>
      <translation>每像元米数</translation>
    </message>
    <message>
      <source>Minimum a class</source>
      <translation>每类最小样本量</translation>
    </message>
    <message>
      <source>Minimum mapping unit</source>
      <translation>最小制图单元</translation>
    </message>
    <message>
      <source>Minimum to maximum</source>
      <translation>最小值至最大值</translation>
    </message>
    <message>
      <source>Missing values that were given their column's median: {n:,}.</source>
      <translation>已用所在列的中位数填补 {n:,} 个缺失值。</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Model…</source>
      <translation>模型…</translation>
    </message>
    <message>
      <source>More to learn from</source>
      <translation>更多可供学习的数据</translation>
    </message>
    <message>
      <source>Most reference pixels lie together in polygons or patches. The estimates hold only if each pixel was drawn at random on its own.</source>
      <translation>多数参考像元集中在多边形或图斑内。只有各像元均为独立随机抽取时，估计结果才成立。</translation>
    </message>
    <message>
      <source>Most where the map is unsure, with a minimum a class</source>
      <translation>侧重不确定区域，并保证每类最小数量</translation>
    </message>
    <message>
      <source>Multiply the values by</source>
      <translation>将像元值乘以</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Name a few pixels, watch the map settle, and know how right it is.</source>
      <translation>只需标注少量像元，即可得到精度可信的分类图。</translation>
    </message>
    <message>
      <source>Name of the class:</source>
      <translation>类别名称：</translation>
    </message>
    <message>
      <source>Name the marked pixel</source>
      <translation>判断标出的像元</translation>
    </message>
    <message>
      <source>Name the outlined parcel</source>
      <translation>说出所勾地块的类别</translation>
    </message>
    <message>
      <source>Nearest to a boundary</source>
      <translation>最靠近决策边界</translation>
    </message>
    <message>
      <source>Neither map has a class “{name}”. Their classes are: {names}.</source>
      <translation>两幅地图都没有类别“{name}”。它们的类别是：{names}。</translation>
    </message>
    <message>
      <source>New class</source>
      <translation>新建类别</translation>
    </message>
    <message>
      <source>New classes: {names}.</source>
      <translation>新类别：{names}。</translation>
    </message>
    <message>
      <source>New class…</source>
      <translation>新建类别…</translation>
    </message>
    <message>
      <source>New in the project: {names}. Answer a few rounds, then redo the maps.</source>
      <translation>新加入项目：{names}。请回答几轮问题，然后重做地图。</translation>
    </message>
    <message>
      <source>New labels: {added:,}. The same in both: {agreed:,}. Different, where yours stay for now: {disputed:,}.</source>
      <translation>新标注：{added:,}。双方相同：{agreed:,}。不同（暂时保留你的）：{disputed:,}。</translation>
    </message>
    <message>
      <source>New sample…</source>
      <translation>重新抽样…</translation>
    </message>
    <message>
      <source>Next</source>
      <translation>下一个</translation>
    </message>
    <message>
      <source>Next image</source>
      <translation>下一幅影像</translation>
    </message>
    <message>
      <source>Next, validate the map or export it.</source>
      <translation>下一步请验证或导出分类图。</translation>
    </message>
    <message>
      <source>No Dask scheduler answers at “{address}”: {cause}. Check that it runs, and give its address as tcp://HOST:8786.</source>
      <translation>“{address}”处没有 Dask 调度器响应：{cause}。请确认它正在运行，并按 tcp://HOST:8786 的形式填写地址。</translation>
    </message>
    <message>
      <source>No accuracy yet</source>
      <translation>尚无精度</translation>
    </message>
    <message>
      <source>No answered point of the sample lies in a stratum. Check that these are its strata.</source>
      <translation>样本中没有任何已判读的点落在层内。请检查这是否为该样本的分层。</translation>
    </message>
    <message>
      <source>No class</source>
      <translation>无类别</translation>
    </message>
    <message>
      <source>No class has that in its name. Type less of it.</source>
      <translation>没有名称包含该文字的类别。请少输入几个字。</translation>
    </message>
    <message>
      <source>No class of {reference} has the name or the value of a class of {map}. Pair them with --pair REFERENCE=MAP, or choose another --field. The reference has: {theirs}. The map has: {ours}.</source>
      <translation>{reference} 中没有类别与 {map} 的类别同名或同值。请用 --pair REFERENCE=MAP 配对，或用 --field 另选字段。参考数据的类别：{theirs}。分类图的类别：{ours}。</translation>
    </message>
    <message>
      <source>No classes yet. Press N to name the class of the outlined pixel.</source>
      <translation>尚无类别。按 N 为框出的像元命名类别。</translation>
    </message>
    <message>
      <source>No data</source>
      <translation>无数据</translation>
    </message>
    <message>
      <source>No data and units</source>
      <translation>无数据值与单位</translation>
    </message>
    <message>
      <source>No data and units…</source>
      <translation>无数据值与单位…</translation>
    </message>
    <message>
      <source>No data in any sampled pixel</source>
      <translation>抽查的像元均无数据</translation>
    </message>
    <message>
      <source>No date has a cloud mask of its own.</source>
      <translation>各日期都没有自己的云掩膜。</translation>
    </message>
    <message>
      <source>No edits yet. Choose Polygon, Brush, Object or Patch above the map.</source>
      <translation>尚无编辑。请在地图上方选择多边形、画笔、对象或图斑。</translation>
    </message>
    <message>
      <source>No feature is ticked under Advanced. Tick one, or let the labels choose.</source>
      <translation>“高级”中没有勾选任何特征。请至少勾选一项，或改为根据标注自动选择。</translation>
    </message>
    <message>
      <source>No file declares the units. By the names, reflectance is the value times {scale:g}, plus {offset:g}. If it is not, state them (--scale, --offset).</source>
      <translation>没有文件声明单位。根据名称推断，反射率为数值乘以 {scale:g} 再加 {offset:g}。如有不符，请指明单位（--scale, --offset）。</translation>
    </message>
    <message>
      <source>No fill value</source>
      <translation>无填充值</translation>
    </message>
    <message>
      <source>No footprint of {reference} lies on the ground of {path}. Check their coordinate systems.</source>
      <translation>{reference} 中没有轮廓落在 {path} 的范围内。请检查两者的坐标系。</translation>
    </message>
    <message>
      <source>No image of the collection has a valid pixel. Check their nodata value, the masks and the area.</source>
      <translation>影像集中没有任何影像含有效像元。请检查无效值、掩膜和研究区。</translation>
    </message>
    <message>
      <source>No image was found in {path}. Choose images, product folders, or a folder that holds them.</source>
      <translation>在 {path} 中未找到影像。请选择影像、产品文件夹或包含它们的文件夹。</translation>
    </message>
    <message>
      <source>No image was named. Choose one file, several band files or a product folder.</source>
      <translation>未指定影像。请选择一个文件、多个波段文件或产品文件夹。</translation>
    </message>
    <message>
      <source>No label</source>
      <translation>无标注</translation>
    </message>
    <message>
      <source>No label in {path} can be used: {on_nodata:,} lie on nodata or a mask, {outside:,} lie outside the image, and {in_conflict:,} are claimed by two classes. Check that the labels were made for this image.</source>
      <translation>{path} 中没有可用的标注：{on_nodata:,} 个位于无数据区或掩膜内，{outside:,} 个位于影像之外，{in_conflict:,} 个被标为两个类别。请确认这些标注是为此影像制作的。</translation>
    </message>
    <message>
      <source>No label looks wrong to the model.</source>
      <translation>模型没有发现可疑的标注。</translation>
    </message>
    <message>
      <source>No labels yet</source>
      <translation>尚无标注</translation>
    </message>
    <message>
      <source>No labels yet. Answer a question, draw a region or import a file.</source>
      <translation>尚无标注。请回答问题、绘制区域或导入文件。</translation>
    </message>
    <message>
      <source>No limit</source>
      <translation>不限</translation>
    </message>
    <message>
      <source>No object was found there, so nothing was changed.</source>
      <translation>该处没有找到对象，因此未作更改。</translation>
    </message>
    <message>
      <source>No parcel</source>
      <translation>没有地块</translation>
    </message>
    <message>
      <source>No parcel of {path} holds a pixel of the image. Check that they cover the same ground, and that the layer has the right coordinate system.</source>
      <translation>{path} 中没有任何地块包含影像的像元。请检查两者是否覆盖同一区域，以及图层的坐标系是否正确。</translation>
    </message>
    <message>
      <source>No pixel got a class.</source>
      <translation>没有像元得到类别。</translation>
    </message>
    <message>
      <source>No pixel of the map lies there, so nothing was changed.</source>
      <translation>该处没有分类图的像元，因此未作更改。</translation>
    </message>
    <message>
      <source>No pixel there has data, so nothing was changed.</source>
      <translation>该处没有含数据的像元，因此未作更改。</translation>
    </message>
    <message>
      <source>No polygon</source>
      <translation>没有多边形</translation>
    </message>
    <message>
      <source>No sample in {path} has dates that hold {span}. Give another date for the labels to hold for (--label-date 2021-06-14), or use them all (--label-date any).</source>
      <translation>{path} 中没有样本的日期包含 {span}。请为标注指定另一个日期（--label-date 2021-06-14），或全部使用（--label-date any）。</translation>
    </message>
    <message>
      <source>No target</source>
      <translation>不设目标</translation>
    </message>
    <message>
      <source>No two dates were found for {path} and the other files. State them (--date FILE=2024-06-30).</source>
      <translation>在 {path} 及其他文件中未找到两个日期。请指明日期（--date FILE=2024-06-30）。</translation>
    </message>
    <message>
      <source>No zone of {zones} lies on ground that the map gives a class. Check their coordinate systems.</source>
      <translation>{zones} 中没有分区落在分类图有类别的区域内。请检查两者的坐标系。</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>None of the labels gives a class to a parcel of {path}. Check that they cover the same ground.</source>
      <translation>没有任何标注为 {path} 的地块给出类别。请检查两者是否覆盖同一区域。</translation>
    </message>
    <message>
      <source>None of these</source>
      <translation>都不是</translation>
    </message>
    <message>
      <source>None of your labels is changed, and one Undo takes the whole merge back.</source>
      <translation>你的标注不会被改动，撤销一次即可取消整个合并。</translation>
    </message>
    <message>
      <source>None yet. Every answer is saved as you give it, even before a project has a name.</source>
      <translation>暂无项目。即使项目尚未命名，每个回答也会即时保存。</translation>
    </message>
    <message>
      <source>None: ask me about the parcels</source>
      <translation>无：就地块向我提问</translation>
    </message>
    <message>
      <source>None: the pixel is the unit</source>
      <translation>无：以像元为单元</translation>
    </message>
    <message>
      <source>None: work here</source>
      <translation>留空则在本机运行</translation>
    </message>
    <message>
      <source>North Carolina</source>
      <translation>北卡罗来纳</translation>
    </message>
    <message>
      <source>Not a raster</source>
      <translation>不是栅格</translation>
    </message>
    <message>
      <source>Not a spectral band</source>
      <translation>非光谱波段</translation>
    </message>
    <message>
      <source>Not declared</source>
      <translation>未声明</translation>
    </message>
    <message>
      <source>Not mapped</source>
      <translation>未制图</translation>
    </message>
    <message>
      <source>Not stated</source>
      <translation>未说明</translation>
    </message>
    <message>
      <source>Not used</source>
      <translation>未使用</translation>
    </message>
    <message>
      <source>Not used by the model</source>
      <translation>模型未使用</translation>
    </message>
    <message>
      <source>Not used: {names}. {reason}.</source>
      <translation>未使用：{names}。{reason}。</translation>
    </message>
    <message>
      <source>Not yet named</source>
      <translation>尚未命名</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Nothing in {path} lies on the image. Check its coordinate system, or choose another file.</source>
      <translation>{path} 中没有要素落在影像上。请检查其坐标系，或选择其他文件。</translation>
    </message>
    <message>
      <source>Nothing is left to ask</source>
      <translation>没有可提问的像元了</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>Object</source>
      <translation>对象</translation>
    </message>
    <message>
      <source>Objects</source>
      <translation>对象</translation>
    </message>
    <message>
      <source>Objects of {name}</source>
      <translation>{name}的对象</translation>
    </message>
    <message>
      <source>Objects that were joined only by a narrow neck were parted.</source>
      <translation>仅以细颈相连的对象已被分开。</translation>
    </message>
    <message>
      <source>Objects: {count:,}, covering {area:,.0f} {unit}.</source>
      <translation>对象：{count:,} 个，共 {area:,.0f} {unit}。</translation>
    </message>
    <message>
      <source>Objects…</source>
      <translation>对象…</translation>
    </message>
    <message>
      <source>Odds</source>
      <translation>几率</translation>
    </message>
    <message>
      <source>Of the {count:,} parcels compared, {by_count} agreed by count and {by_area} by area, with 95% intervals.</source>
      <translation>在比较的 {count:,} 个地块中，按数量计一致率为 {by_count}，按面积计为 {by_area}，括号内为 95% 置信区间。</translation>
    </message>
    <message>
      <source>Of what the map shows as {name}, the reference confirms {users}. Of all the {name} in the reference, the map finds {producers}.</source>
      <translation>地图上的{name}有 {users} 得到参考数据证实。参考数据中的{name}有 {producers} 被地图找出。</translation>
    </message>
    <message>
      <source>Of {path} and {other}, one holds mostly negative values and the other positive ones, as decibels and linear power do. Convert one, so that both hold the same. If the ground really differs so much, give them a scale of 1 (--units FILE=1).</source>
      <translation>{path} 与 {other} 一个多为负值，另一个为正值，如同分贝与线性功率。请转换其中之一，使二者一致。若地物确实差异如此之大，请将比例系数设为 1（--units FILE=1）。</translation>
    </message>
    <message>
      <source>Off</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Off: spectra alone</source>
      <translation>关闭：仅用光谱</translation>
    </message>
    <message>
      <source>On</source>
      <translation>开启</translation>
    </message>
    <message>
      <source>On the ground</source>
      <translation>实地调查</translation>
    </message>
    <message>
      <source>One class against the rest</source>
      <translation>单一类别与其余类别</translation>
    </message>
    <message>
      <source>One class for each field</source>
      <translation>每个地块一个类别</translation>
    </message>
    <message>
      <source>One file at a time</source>
      <translation>单独导出</translation>
    </message>
    <message>
      <source>One more image to map</source>
      <translation>再添加一幅待分类影像</translation>
    </message>
    <message>
      <source>One polygon for each object, with its area, its perimeter and the map's confidence in it.</source>
      <translation>每个对象一个多边形，附有面积、周长和分类置信度。</translation>
    </message>
    <message>
      <source>One seed cannot tell a lead from luck, so every round is a draw. Use more seeds.</source>
      <translation>只有一个随机种子时无法区分领先与偶然，因此每轮都记为平局。请使用更多随机种子。</translation>
    </message>
    <message>
      <source>Only a random sample, answered blind, gives an accuracy that holds for the whole map.</source>
      <translation>只有盲判的随机样本，才能给出对整幅分类图成立的精度。</translation>
    </message>
    <message>
      <source>Only a sample of parcels that Quadrat drew can be weighed. Draw one with `quadrat sample --parcels`, or leave out the strata.</source>
      <translation>只有 Quadrat 抽取的地块样本才能加权。请用 `quadrat sample --parcels` 抽样，或去掉分层。</translation>
    </message>
    <message>
      <source>Only an image can be split by place. Use the random split.</source>
      <translation>只有影像才能按位置划分。请使用随机划分。</translation>
    </message>
    <message>
      <source>Only for a scene</source>
      <translation>仅影像需要</translation>
    </message>
    <message>
      <source>Only parcels get a class. Click inside one.</source>
      <translation>只有地块才有类别。请单击地块内部。</translation>
    </message>
    <message>
      <source>Only the area of interest was mapped.</source>
      <translation>仅对研究区进行了制图。</translation>
    </message>
    <message>
      <source>Only the footprints whose “{field}” is {name} were used.</source>
      <translation>仅使用了“{field}”为{name}的轮廓。</translation>
    </message>
    <message>
      <source>Only the objects of one class can be snapped to the imagery. Choose the class.</source>
      <translation>只有单个类别的对象才能贴合到影像。请选择类别。</translation>
    </message>
    <message>
      <source>Only the objects of one class can be split or squared. Choose the class.</source>
      <translation>只有单个类别的对象才能分割或直角化。请选择类别。</translation>
    </message>
    <message>
      <source>Only the objects of one class can be squared. Use `quadrat objects` on the map.</source>
      <translation>只有单个类别的对象才能直角化。请对分类图运行 `quadrat objects`。</translation>
    </message>
    <message>
      <source>Only those worth a second look</source>
      <translation>仅显示建议复查的标注</translation>
    </message>
    <message>
      <source>Opacity of {layer}</source>
      <translation>{layer}的不透明度</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open a collection of images…</source>
      <translation>打开影像集…</translation>
    </message>
    <message>
      <source>Open a folder: a product, tiles or dates</source>
      <translation>打开文件夹：产品、分幅或多个日期</translation>
    </message>
    <message>
      <source>Open a folder…</source>
      <translation>打开文件夹…</translation>
    </message>
    <message>
      <source>Open a map made elsewhere</source>
      <translation>打开外部分类图</translation>
    </message>
    <message>
      <source>Open a map made elsewhere…</source>
      <translation>打开外部分类图…</translation>
    </message>
    <message>
      <source>Open an image, ROI file or project…</source>
      <translation>打开影像、ROI 文件或项目…</translation>
    </message>
    <message>
      <source>Open an image, its bands, tiles or dates, an archive, an ROI file or a project</source>
      <translation>打开影像（或其波段、分幅、多个日期）、压缩包、ROI 文件或项目</translation>
    </message>
    <message>
      <source>Open an image…</source>
      <translation>打开影像…</translation>
    </message>
    <message>
      <source>Open it in QGIS or ArcGIS, and export it as a GeoTIFF.</source>
      <translation>请在 QGIS 或 ArcGIS 中打开，并导出为 GeoTIFF。</translation>
    </message>
    <message>
      <source>Open it in a photo editor, and save it as a TIFF or a PNG.</source>
      <translation>请在图像编辑软件中打开，并另存为 TIFF 或 PNG。</translation>
    </message>
    <message>
      <source>Open many images, to map with one model</source>
      <translation>打开多幅影像，用同一个模型分类</translation>
    </message>
    <message>
      <source>Open the copy from before</source>
      <translation>打开先前的副本</translation>
    </message>
    <message>
      <source>Open the next tab</source>
      <translation>打开下一个选项卡</translation>
    </message>
    <message>
      <source>Opening</source>
      <translation>正在打开</translation>
    </message>
    <message>
      <source>Optional</source>
      <translation>可选</translation>
    </message>
    <message>
      <source>Or try an example</source>
      <translation>或试用示例</translation>
    </message>
    <message>
      <source>Other change</source>
      <translation>其他变化</translation>
    </message>
    <message>
      <source>Outline</source>
      <translation>轮廓</translation>
    </message>
    <message>
      <source>Outlines</source>
      <translation>轮廓</translation>
    </message>
    <message>
      <source>Outside the ground that is scored, and left out: {footprints:,} footprints and {objects:,} objects.</source>
      <translation>位于评价范围之外而被排除：{footprints:,} 个参考轮廓和 {objects:,} 个对象。</translation>
    </message>
    <message>
      <source>Outside the image</source>
      <translation>位于影像之外</translation>
    </message>
    <message>
      <source>Overall accuracy</source>
      <translation>总体精度</translation>
    </message>
    <message>
      <source>Overall accuracy after each round of labelling.</source>
      <translation>每轮标注后的总体精度。</translation>
    </message>
    <message>
      <source>Overall accuracy, with its 95% interval</source>
      <translation>总体精度及其 95% 置信区间</translation>
    </message>
    <message>
      <source>Overall agreement</source>
      <translation>总体一致性</translation>
    </message>
    <message>
      <source>Overview map</source>
      <translation>鹰眼图</translation>
    </message>
    <message>
      <source>Pack the project</source>
      <translation>打包项目</translation>
    </message>
    <message>
      <source>Pack the project for a colleague…</source>
      <translation>为同事打包项目…</translation>
    </message>
    <message>
      <source>Pack the project…</source>
      <translation>打包项目…</translation>
    </message>
    <message>
      <source>Packed into {path} ({size:,.1f} MB).</source>
      <translation>已打包到 {path}（{size:,.1f} MB）。</translation>
    </message>
    <message>
      <source>Packing</source>
      <translation>正在打包</translation>
    </message>
    <message>
      <source>Page {number} of {pages}</source>
      <translation>第 {number} 页，共 {pages} 页</translation>
    </message>
    <message>
      <source>Pan the map</source>
      <translation>平移地图</translation>
    </message>
    <message>
      <source>Parcel</source>
      <translation>地块</translation>
    </message>
    <message>
      <source>Parcel {name}</source>
      <translation>地块 {name}</translation>
    </message>
    <message>
      <source>Parcels</source>
      <translation>地块</translation>
    </message>
    <message>
      <source>Parcels are classified on one image or one mosaic, and not on a collection.</source>
      <translation>地块分类适用于单幅影像或单个镶嵌影像，不适用于影像集。</translation>
    </message>
    <message>
      <source>Parcels are stratified by class and size. Leave out the strata and the confidence.</source>
      <translation>地块按类别和大小分层。请去掉分层文件和置信度。</translation>
    </message>
    <message>
      <source>Parcels compared</source>
      <translation>比较的地块数</translation>
    </message>
    <message>
      <source>Parcels keep their own outlines. Leave out the choice of an outline.</source>
      <translation>地块保留其自身的轮廓。请去掉轮廓选项。</translation>
    </message>
    <message>
      <source>Parcels left unlabelled, since they hold labels of several classes: {count:,}.</source>
      <translation>因含有多个类别的标注而未标注的地块：{count:,}。</translation>
    </message>
    <message>
      <source>Parcels to answer</source>
      <translation>需回答的地块数</translation>
    </message>
    <message>
      <source>Parcels whose class is the analyst's own answer numbered {count:,}.</source>
      <translation>类别来自分析人员回答的地块共 {count:,} 个。</translation>
    </message>
    <message>
      <source>Parcels with a class: {count:,} of {total:,}.</source>
      <translation>有类别的地块：{count:,}（共 {total:,}）。</translation>
    </message>
    <message>
      <source>Parcels…</source>
      <translation>地块…</translation>
    </message>
    <message>
      <source>Part objects that touch</source>
      <translation>分开相连的对象</translation>
    </message>
    <message>
      <source>Passes</source>
      <translation>合格</translation>
    </message>
    <message>
      <source>Patch</source>
      <translation>图斑</translation>
    </message>
    <message>
      <source>Patches of fewer than {pixels:,} pixels were merged into their surroundings.</source>
      <translation>少于 {pixels:,} 个像元的图斑已并入周围类别。</translation>
    </message>
    <message>
      <source>Patches under {area:,.10g} {unit} that were dropped: {count:,}.</source>
      <translation>已去掉小于 {area:,.10g} {unit}的图斑：{count:,} 个。</translation>
    </message>
    <message>
      <source>Patches under {area} are merged.</source>
      <translation>小于 {area} 的图斑将被合并。</translation>
    </message>
    <message>
      <source>Paused</source>
      <translation>已暂停</translation>
    </message>
    <message>
      <source>Peek</source>
      <translation>看影像</translation>
    </message>
    <message>
      <source>Peek under the classes (hold the key)</source>
      <translation>暂时隐藏分类图（按住按键）</translation>
    </message>
    <message>
      <source>Percent of</source>
      <translation>百分比基数</translation>
    </message>
    <message>
      <source>Percentages are of each zone's whole area.</source>
      <translation>百分比以各分区的总面积为基数。</translation>
    </message>
    <message>
      <source>Percentages are of the ground that has a class in each zone.</source>
      <translation>百分比以各分区内有类别的面积为基数。</translation>
    </message>
    <message>
      <source>Pick</source>
      <translation>选取</translation>
    </message>
    <message>
      <source>Pick a pixel</source>
      <translation>选取像元</translation>
    </message>
    <message>
      <source>Pick the next pixel</source>
      <translation>选取相邻像元</translation>
    </message>
    <message>
      <source>Picture</source>
      <translation>显示</translation>
    </message>
    <message>
      <source>Picture with a legend (*.png)</source>
      <translation>带图例的图片 (*.png)</translation>
    </message>
    <message>
      <source>Pixel</source>
      <translation>像元</translation>
    </message>
    <message>
      <source>Pixel size</source>
      <translation>像元大小</translation>
    </message>
    <message>
      <source>Pixel size…</source>
      <translation>像元大小…</translation>
    </message>
    <message>
      <source>Pixel value</source>
      <translation>像元值</translation>
    </message>
    <message>
      <source>Pixels</source>
      <translation>像元数</translation>
    </message>
    <message>
      <source>Pixels compared</source>
      <translation>参与比较的像元数</translation>
    </message>
    <message>
      <source>Pixels covered</source>
      <translation>覆盖像元数</translation>
    </message>
    <message>
      <source>Pixels in all</source>
      <translation>像元总数</translation>
    </message>
    <message>
      <source>Pixels left out because they are blends of two classes' colours: {n:,}.</source>
      <translation>因混合了两个类别的颜色而未采用的像元：{n:,}。</translation>
    </message>
    <message>
      <source>Pixels marked in yellow: {count:,}. Esc clears them.</source>
      <translation>已用黄色标出 {count:,} 个像元。按 Esc 清除。</translation>
    </message>
    <message>
      <source>Pixels now: {valid:,} to map, {masked:,} masked ({share:.1%} of the image), {outside:,} outside the area, {nodata:,} without data.</source>
      <translation>当前像元：待分类 {valid:,} 个，被掩膜 {masked:,} 个（占影像的 {share:.1%}），研究区外 {outside:,} 个，无数据 {nodata:,} 个。</translation>
    </message>
    <message>
      <source>Pixels of the validation sample must not train the model. Label a neighbouring pixel instead.</source>
      <translation>验证样本的像元不能用于训练模型。请改为标注相邻像元。</translation>
    </message>
    <message>
      <source>Pixels of the value {value}, taken for background: {count:,}.</source>
      <translation>值为 {value}、被视为背景的像元：{count:,}。</translation>
    </message>
    <message>
      <source>Pixels that could not be identified ({count:,}) were left out.</source>
      <translation>其中 {count:,} 个无法判读，已予排除。</translation>
    </message>
    <message>
      <source>Pixels that only one map has a class for are left out: {count:,}.</source>
      <translation>仅在一幅图中有类别的像元已排除：{count:,} 个。</translation>
    </message>
    <message>
      <source>Pixels to answer</source>
      <translation>待判读像元数</translation>
    </message>
    <message>
      <source>Pixels were drawn at random within strata and weighted by the area that they stand for. This is the only kind of accuracy that describes the whole map.</source>
      <translation>像元在各层内随机抽取，并按其代表的面积加权。只有这种精度能描述整幅分类图。</translation>
    </message>
    <message>
      <source>Pixels when sampled</source>
      <translation>抽样时像元数</translation>
    </message>
    <message>
      <source>Pixels with a confidence under {percent}% were left unclassified.</source>
      <translation>置信度低于 {percent}% 的像元保持未分类。</translation>
    </message>
    <message>
      <source>Places to settle: {count:,}. Click one to see it; Ctrl+A selects all those listed.</source>
      <translation>待裁定的位置：{count:,}。点击一处即可查看；Ctrl+A 选中列出的全部。</translation>
    </message>
    <message>
      <source>Point number {number} of the sample is in {path} twice, with different classes. Delete one of them.</source>
      <translation>样本的第 {number} 号点在 {path} 中出现两次，且类别不同。请删除其中一个。</translation>
    </message>
    <message>
      <source>Point {number} of {path} does not lie on a pixel of this validation sample. Check that it is this sample's file. If the point was moved or added, move it back or clear its class.</source>
      <translation>{path} 中第 {number} 个点不在此验证样本的像元上。请确认这是该样本的文件。如果该点被移动过或是新增的，请将其移回，或清空其类别。</translation>
    </message>
    <message>
      <source>Point {number} of {path} has the class “{name}”, which the project lacks. Correct its spelling, or add that class to the project first.</source>
      <translation>{path} 中第 {number} 个点的类别为“{name}”，而项目中没有该类别。请更正名称，或先在项目中添加该类别。</translation>
    </message>
    <message>
      <source>Point {number} of {path} repeats an earlier point with another class. Delete one of them.</source>
      <translation>{path} 中第 {number} 个点与前面的某个点重复，但类别不同。请删除其中一个。</translation>
    </message>
    <message>
      <source>Points of the sample that lie beyond this map: {count:,}.</source>
      <translation>位于此地图之外的样本点：{count:,} 个。</translation>
    </message>
    <message>
      <source>Points or shapes of {name} that lie on none of the images: {n:,}.</source>
      <translation>{name} 中不在任何影像上的点或图形：{n:,}。</translation>
    </message>
    <message>
      <source>Points that were added to the sample, and so are in no figure: {count:,}.</source>
      <translation>后来加入样本、未计入任何数字的点：{count:,} 个。</translation>
    </message>
    <message>
      <source>Polygon</source>
      <translation>多边形</translation>
    </message>
    <message>
      <source>Polygons (*.gpkg *.shp *.geojson *.json *.kml)</source>
      <translation>多边形 (*.gpkg *.shp *.geojson *.json *.kml)</translation>
    </message>
    <message>
      <source>Polygons (*.gpkg *.shp *.geojson)</source>
      <translation>多边形 (*.gpkg *.shp *.geojson)</translation>
    </message>
    <message>
      <source>Polygons, or a raster that is not 0 where pixels are to be left out.</source>
      <translation>可用多边形或栅格；栅格中非 0 处的像元将被排除。</translation>
    </message>
    <message>
      <source>Precision wanted</source>
      <translation>期望误差范围</translation>
    </message>
    <message>
      <source>Preparing fine detail</source>
      <translation>正在准备精细模式</translation>
    </message>
    <message>
      <source>Press F2 to reveal the true answer, then click that class or press its key.</source>
      <translation>按 F2 显示真值，然后点击该类别或按它的快捷键。</translation>
    </message>
    <message>
      <source>Press F5 for new questions.</source>
      <translation>按 F5 获取新问题。</translation>
    </message>
    <message>
      <source>Press N and name its class.</source>
      <translation>按 N 并输入其类别名称。</translation>
    </message>
    <message>
      <source>Press N and type what it is, such as Water or Forest.</source>
      <translation>按 N 并输入它的类别，例如“水体”或“林地”。</translation>
    </message>
    <message>
      <source>Pretrained networks would map this imagery better. Run “quadrat weights” once to get them.</source>
      <translation>使用预训练网络可以更好地对这类影像分类。运行一次“quadrat weights”即可获取。</translation>
    </message>
    <message>
      <source>Previews, flags, panchromatic bands and coarser copies are not used: {names}.</source>
      <translation>未使用预览图、标志波段、全色波段和低分辨率副本：{names}。</translation>
    </message>
    <message>
      <source>Previous</source>
      <translation>上一个</translation>
    </message>
    <message>
      <source>Previous image</source>
      <translation>上一幅影像</translation>
    </message>
    <message>
      <source>Principal components</source>
      <translation>主成分</translation>
    </message>
    <message>
      <source>Probabilities…</source>
      <translation>概率…</translation>
    </message>
    <message>
      <source>Probability</source>
      <translation>概率</translation>
    </message>
    <message>
      <source>Producer's</source>
      <translation>生产者精度</translation>
    </message>
    <message>
      <source>Producer's accuracy</source>
      <translation>生产者精度</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Project or pack (*.quadrat *.zip)</source>
      <translation>项目或项目包 (*.quadrat *.zip)</translation>
    </message>
    <message>
      <source>Provisional: this view is still being drawn</source>
      <translation>临时结果：当前视图仍在绘制</translation>
    </message>
    <message>
      <source>Provisional: zoom in to see the exact map</source>
      <translation>临时结果：放大可查看精确的分类图</translation>
    </message>
    <message>
      <source>Provisional: {share:.0%} of the scene is exact so far</source>
      <translation>临时结果：目前已精确计算影像的 {share:.0%}</translation>
    </message>
    <message>
      <source>Put back on the map</source>
      <translation>恢复到分类图中</translation>
    </message>
    <message>
      <source>Put the failed scenes right and run again: the finished maps are kept.</source>
      <translation>请修正失败的影像后再次运行，已完成的分类图会保留。</translation>
    </message>
    <message>
      <source>Quadrat asks about the few pixels that teach it most. The yellow mark is the first, and its close-ups are on the right.</source>
      <translation>Quadrat 只询问对学习最有帮助的少量像元。黄色标记是第一个，右侧是它的局部放大图。</translation>
    </message>
    <message>
      <source>Quadrat freezes the map, and draws pixels at random from each class.</source>
      <translation>Quadrat 固定当前分类图，并从每个类别中随机抽取像元。</translation>
    </message>
    <message>
      <source>Quadrat freezes the map, and draws whole parcels at random from each class.</source>
      <translation>Quadrat 冻结分类图，并从各类别中随机抽取完整地块。</translation>
    </message>
    <message>
      <source>Quadrat is studying the imagery. Meanwhile you can look around, or add your classes.</source>
      <translation>Quadrat 正在分析影像。您可以先浏览影像或添加类别。</translation>
    </message>
    <message>
      <source>Quadrat manual</source>
      <translation>Quadrat 用户手册（英文）</translation>
    </message>
    <message>
      <source>Quadrat met an error that it did not expect. Every answer is safe in the project, and you can go on. To report it, copy the log.</source>
      <translation>Quadrat 遇到了意外错误。所有回答都已保存在项目中，您可以继续工作。如需报告此问题，请复制日志。</translation>
    </message>
    <message>
      <source>Quadrat model (*.qmodel)</source>
      <translation>Quadrat 模型 (*.qmodel)</translation>
    </message>
    <message>
      <source>Quadrat project (*.quadrat)</source>
      <translation>Quadrat 项目 (*.quadrat)</translation>
    </message>
    <message>
      <source>Quadrat {version} turns an unlabelled image into a map whose accuracy can be defended. It works offline, and is free software under the MIT licence.</source>
      <translation>Quadrat {version} 可将未标注的影像制成精度经得起检验的分类图。它可离线使用，是采用 MIT 许可证的自由软件。</translation>
    </message>
    <message>
      <source>Quality band</source>
      <translation>质量波段</translation>
    </message>
    <message>
      <source>Quantity disagreement (wrong amounts)</source>
      <translation>数量不一致（数量有误）</translation>
    </message>
    <message>
      <source>Question {number} of {total}</source>
      <translation>问题 {number} / {total}</translation>
    </message>
    <message>
      <source>Questions</source>
      <translation>问题总数</translation>
    </message>
    <message>
      <source>Questions a round</source>
      <translation>每轮问题数</translation>
    </message>
    <message>
      <source>Questions answered: {count:,}.</source>
      <translation>已回答 {count:,} 个问题。</translation>
    </message>
    <message>
      <source>Questions asked</source>
      <translation>提问数</translation>
    </message>
    <message>
      <source>Questions go where they are needed most. Neither share predicts accuracy.</source>
      <translation>问题会出现在最需要的地方。这两个比例都不能预测精度。</translation>
    </message>
    <message>
      <source>Questions in a round</source>
      <translation>每轮问题数</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Quote the estimated area: it corrects the map for the errors that the sample found. The true area lies in the interval with 95% confidence.</source>
      <translation>请引用估计面积：它已按样本发现的误差作了校正。真实面积有 95% 的把握落在区间内。</translation>
    </message>
    <message>
      <source>ROIs defined by a band threshold were left out. Convert them to pixels in ENVI.</source>
      <translation>已排除由波段阈值定义的 ROI。请在 ENVI 中将其转换为像元。</translation>
    </message>
    <message>
      <source>Radar, with ratio</source>
      <translation>雷达（含比值）</translation>
    </message>
    <message>
      <source>Random</source>
      <translation>随机</translation>
    </message>
    <message>
      <source>Random forest</source>
      <translation>随机森林</translation>
    </message>
    <message>
      <source>Rare class</source>
      <translation>稀有类别</translation>
    </message>
    <message>
      <source>Ratio</source>
      <translation>比值</translation>
    </message>
    <message>
      <source>Read answers from the field</source>
      <translation>读取外业调查结果</translation>
    </message>
    <message>
      <source>Read answers from the field…</source>
      <translation>读取外业调查结果…</translation>
    </message>
    <message>
      <source>Read answers…</source>
      <translation>读取外业结果…</translation>
    </message>
    <message>
      <source>Read the estimates, then go on to Export for the report.</source>
      <translation>查看估计结果，然后转到“导出”生成报告。</translation>
    </message>
    <message>
      <source>Read together with its image</source>
      <translation>随其影像一并读取</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>Recent projects</source>
      <translation>最近的项目</translation>
    </message>
    <message>
      <source>Red</source>
      <translation>红</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Redo the maps</source>
      <translation>重做地图</translation>
    </message>
    <message>
      <source>Redone: {step}</source>
      <translation>已重做：{step}</translation>
    </message>
    <message>
      <source>Reference</source>
      <translation>参考</translation>
    </message>
    <message>
      <source>Reference count</source>
      <translation>参考计数</translation>
    </message>
    <message>
      <source>Reference pixels outside every stratum, which are in no figure: {count:,}.</source>
      <translation>不在任何层内、未计入任何指标的参考像元：{count:,} 个。</translation>
    </message>
    <message>
      <source>Reference pixels that the map gives no class, which are in no figure: {count:,}.</source>
      <translation>有 {count:,} 个参考像元在分类图中没有类别，未计入任何指标。</translation>
    </message>
    <message>
      <source>Reference spectra have no surroundings, so they count only with context off.</source>
      <translation>参考光谱没有邻域信息，只有关闭空间上下文时才会计入。</translation>
    </message>
    <message>
      <source>Reflectance × 10,000</source>
      <translation>反射率 × 10,000</translation>
    </message>
    <message>
      <source>Regions were thinned to one in every {step} rows and columns.</source>
      <translation>区域已抽稀为每 {step} 行和列取一个像元。</translation>
    </message>
    <message>
      <source>Remark</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove all</source>
      <translation>全部移除</translation>
    </message>
    <message>
      <source>Remove an overlay…</source>
      <translation>移除叠加层…</translation>
    </message>
    <message>
      <source>Remove label</source>
      <translation>删除标注</translation>
    </message>
    <message>
      <source>Remove this pixel's label</source>
      <translation>删除此像元的标注</translation>
    </message>
    <message>
      <source>Remove {name}</source>
      <translation>移除 {name}</translation>
    </message>
    <message>
      <source>Rename the class</source>
      <translation>重命名类别</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Reveal</source>
      <translation>显示真值</translation>
    </message>
    <message>
      <source>Reveal the true answer</source>
      <translation>显示真值</translation>
    </message>
    <message>
      <source>Review the next pixel</source>
      <translation>复核下一个像元</translation>
    </message>
    <message>
      <source>Review the previous pixel</source>
      <translation>复核上一个像元</translation>
    </message>
    <message>
      <source>Review {number} of {total}</source>
      <translation>复核 {number} / {total}</translation>
    </message>
    <message>
      <source>Role</source>
      <translation>用途</translation>
    </message>
    <message>
      <source>Round</source>
      <translation>轮次</translation>
    </message>
    <message>
      <source>Rounds</source>
      <translation>提问轮次</translation>
    </message>
    <message>
      <source>Row</source>
      <translation>行</translation>
    </message>
    <message>
      <source>Row {row}, column {column}</source>
      <translation>第 {row} 行，第 {column} 列</translation>
    </message>
    <message>
      <source>Row, column</source>
      <translation>行, 列</translation>
    </message>
    <message>
      <source>Rows are the map and columns the reference. Blue is agreement and orange is confusion, the darker the larger its share of the row.</source>
      <translation>行为分类图，列为参考数据。蓝色表示一致，橙色表示混淆；占该行的比例越大，颜色越深。</translation>
    </message>
    <message>
      <source>Sample pixels answered “can't tell”: {count:,} of {size:,}. The estimates take them to be like the rest of their stratum, and the intervals are widened in case they are not.</source>
      <translation>判为“无法判断”的样本像元：{size:,} 个中有 {count:,} 个。估计时假定它们与同层其余像元相似，并加宽置信区间以防并非如此。</translation>
    </message>
    <message>
      <source>Sample pixels that the map gives no class, which count in the areas but in no accuracy: {count:,}.</source>
      <translation>分类图未给出类别的样本像元（计入面积，不计入精度）：{count:,} 个。</translation>
    </message>
    <message>
      <source>Sample pixels with no answer yet: {count:,} of {size:,}.</source>
      <translation>{size:,} 个样本像元中有 {count:,} 个尚未判读。</translation>
    </message>
    <message>
      <source>Samples of the date</source>
      <translation>样本日期</translation>
    </message>
    <message>
      <source>Save the classes as a scheme</source>
      <translation>将类别保存为分类体系</translation>
    </message>
    <message>
      <source>Save the classes as a scheme…</source>
      <translation>将类别保存为分类体系…</translation>
    </message>
    <message>
      <source>Save the from-to map as</source>
      <translation>转移图另存为</translation>
    </message>
    <message>
      <source>Save the project as</source>
      <translation>项目另存为</translation>
    </message>
    <message>
      <source>Save the project as…</source>
      <translation>项目另存为…</translation>
    </message>
    <message>
      <source>Save the table…</source>
      <translation>保存统计表…</translation>
    </message>
    <message>
      <source>Saved as {path}. Every answer goes there from now on.</source>
      <translation>已另存为 {path}。此后的回答都将保存到该文件。</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>Say which file has that role, as in --role truth.tif=unused.</source>
      <translation>请说明哪个文件具有该用途，如 --role truth.tif=unused。</translation>
    </message>
    <message>
      <source>Scene</source>
      <translation>影像</translation>
    </message>
    <message>
      <source>Scene, ROIs or table</source>
      <translation>影像、ROI 或表格</translation>
    </message>
    <message>
      <source>Scenes</source>
      <translation>影像</translation>
    </message>
    <message>
      <source>Scenes are still being mapped. Stop? The finished maps are kept.</source>
      <translation>仍有影像正在分类。要停止吗？已完成的分类图会保留。</translation>
    </message>
    <message>
      <source>Scenes done: {done:,} of {count:,}.</source>
      <translation>已处理 {done:,} 景，共 {count:,} 景。</translation>
    </message>
    <message>
      <source>Scenes with a map: {done:,} of {count:,}. This table is {name}, beside the maps.</source>
      <translation>共 {count:,} 景影像，其中 {done:,} 景已有分类图。此表保存在分类图旁的 {name} 中。</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Seeds</source>
      <translation>随机种子个数</translation>
    </message>
    <message>
      <source>Seeming to hold two crops</source>
      <translation>疑似有两种作物</translation>
    </message>
    <message>
      <source>Seems to hold two crops</source>
      <translation>疑似有两种作物</translation>
    </message>
    <message>
      <source>Select close-ups and give them their class, by key or right click.</source>
      <translation>选中局部放大图，按键或右键单击指定类别。</translation>
    </message>
    <message>
      <source>Select the wrong guesses and give them their class, by key or right click. Then confirm.</source>
      <translation>选中预测有误的局部放大图，按键或右键单击指定类别，然后确认。</translation>
    </message>
    <message>
      <source>Selected bands:</source>
      <translation>所选波段：</translation>
    </message>
    <message>
      <source>Send the sample to the field</source>
      <translation>导出样本供外业调查</translation>
    </message>
    <message>
      <source>Send the sample to the field…</source>
      <translation>导出样本供外业调查…</translation>
    </message>
    <message>
      <source>Send to the field…</source>
      <translation>导出供外业…</translation>
    </message>
    <message>
      <source>Separate blocks</source>
      <translation>独立区块</translation>
    </message>
    <message>
      <source>Separate images</source>
      <translation>各自独立的影像</translation>
    </message>
    <message>
      <source>Shapefile (*.shp)</source>
      <translation>Shapefile (*.shp)</translation>
    </message>
    <message>
      <source>Shapes left out because they are to be ignored, empty or wholly covered: {n:,}.</source>
      <translation>因被标为忽略、为空或被完全覆盖而未采用的图形：{n:,}。</translation>
    </message>
    <message>
      <source>Shapes that are only boxes, and so label the ground around their object too: {n:,}.</source>
      <translation>仅有外接框、因而连同目标周围地面一起标注的图形：{n:,}。</translation>
    </message>
    <message>
      <source>Share</source>
      <translation>占比</translation>
    </message>
    <message>
      <source>Share of the ground</source>
      <translation>占地面比例</translation>
    </message>
    <message>
      <source>Share of the map</source>
      <translation>占分类图比例</translation>
    </message>
    <message>
      <source>Share of the map that the last rounds changed: {shares}.</source>
      <translation>最近几轮中分类图的变化比例：{shares}。</translation>
    </message>
    <message>
      <source>Share of the parcels</source>
      <translation>地块占比</translation>
    </message>
    <message>
      <source>Share of {name} in each zone</source>
      <translation>各分区中{name}的占比</translation>
    </message>
    <message>
      <source>Shared among classes</source>
      <translation>样本分配方式</translation>
    </message>
    <message>
      <source>Sharper image</source>
      <translation>高分辨率影像</translation>
    </message>
    <message>
      <source>Shift and arrow keys</source>
      <translation>Shift + 方向键</translation>
    </message>
    <message>
      <source>Shift+click adds, a right click cuts away, and a click on it tries another outline.</source>
      <translation>Shift+单击可添加，右键单击可切除，在对象上单击可换一种轮廓。</translation>
    </message>
    <message>
      <source>Short-wave infrared</source>
      <translation>短波红外</translation>
    </message>
    <message>
      <source>Show a range on the map</source>
      <translation>在地图上显示选定范围</translation>
    </message>
    <message>
      <source>Show its probability</source>
      <translation>显示其概率</translation>
    </message>
    <message>
      <source>Show the classes as outlines</source>
      <translation>以轮廓显示类别</translation>
    </message>
    <message>
      <source>Show the first-round tips again</source>
      <translation>重新显示入门提示</translation>
    </message>
    <message>
      <source>Show the folder</source>
      <translation>打开文件夹</translation>
    </message>
    <message>
      <source>Show the parameters</source>
      <translation>显示参数</translation>
    </message>
    <message>
      <source>Show the whole image</source>
      <translation>显示全图</translation>
    </message>
    <message>
      <source>Size</source>
      <translation>大小</translation>
    </message>
    <message>
      <source>Size of the brush</source>
      <translation>画笔大小</translation>
    </message>
    <message>
      <source>Skip the tips</source>
      <translation>跳过提示</translation>
    </message>
    <message>
      <source>Slope</source>
      <translation>坡度</translation>
    </message>
    <message>
      <source>Smooth</source>
      <translation>平滑</translation>
    </message>
    <message>
      <source>Snap the outlines to the imagery</source>
      <translation>将轮廓贴合到影像</translation>
    </message>
    <message>
      <source>Some classes have traded most of their ground. The maps have no class names, so check that they number their classes alike.</source>
      <translation>有些类别的大部分地面互换了。这两幅地图没有类别名称，请检查它们的类别编号是否一致。</translation>
    </message>
    <message>
      <source>Some dates lack these bands, so none uses them: {names}.</source>
      <translation>部分日期缺少以下波段，因此所有日期均不使用：{names}。</translation>
    </message>
    <message>
      <source>Some dates lack this band</source>
      <translation>部分日期缺少此波段</translation>
    </message>
    <message>
      <source>Some labels are spectra with no surroundings, so the map uses spectra alone.</source>
      <translation>部分标注是没有邻域信息的光谱，因此分类仅使用光谱。</translation>
    </message>
    <message>
      <source>Some labels are spectra with no surroundings, which the chosen features need. Add “components” to the features, or leave those labels out.</source>
      <translation>部分标注只有光谱而没有邻域，而所选特征需要邻域。请在特征中加入“components”，或去掉这些标注。</translation>
    </message>
    <message>
      <source>Some labels were stored as spectra in other bands than the ones now in use. Choose those bands again, or undo the import.</source>
      <translation>部分标注以光谱形式保存，其波段与当前使用的不同。请重新选择那些波段，或撤销导入。</translation>
    </message>
    <message>
      <source>Some runs heard only “can't tell”, so they have no map to compare. Raise the budget, or ask only where there is truth.</source>
      <translation>部分运行得到的回答全是“无法判断”，没有可比较的分类图。请增加问题总数，或只在有真值处提问。</translation>
    </message>
    <message>
      <source>Something else</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Something is stated about {path}, but it is none of the image's files. Check its name.</source>
      <translation>为 {path} 指定了设置，但它不是该影像的文件。请检查其名称。</translation>
    </message>
    <message>
      <source>Source: {composite}</source>
      <translation>源影像：{composite}</translation>
    </message>
    <message>
      <source>Spatial context</source>
      <translation>空间上下文</translation>
    </message>
    <message>
      <source>Spectra whose names differ only in a closing number are one class. To keep them apart, choose the class field “spectra names” (--field).</source>
      <translation>名称仅末尾编号不同的光谱被归为一类。如需区分，请选择类别字段“spectra names”（--field）。</translation>
    </message>
    <message>
      <source>Spectra with no image around them have no spatial context. Turn it off.</source>
      <translation>脱离影像的光谱没有空间上下文。请将其关闭。</translation>
    </message>
    <message>
      <source>Spectra, date by date</source>
      <translation>逐日期的光谱</translation>
    </message>
    <message>
      <source>Spectrum on this date</source>
      <translation>当前日期的光谱</translation>
    </message>
    <message>
      <source>Spot check</source>
      <translation>抽查</translation>
    </message>
    <message>
      <source>Spot check…</source>
      <translation>抽查…</translation>
    </message>
    <message>
      <source>Squared</source>
      <translation>直角化</translation>
    </message>
    <message>
      <source>Squared gives buildings straight walls at right angles.</source>
      <translation>直角化使建筑物的墙线平直且互成直角。</translation>
    </message>
    <message>
      <source>Stable {name}</source>
      <translation>{name}（未变）</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>开始</translation>
    </message>
    <message>
      <source>Start afresh</source>
      <translation>重新开始</translation>
    </message>
    <message>
      <source>Status</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop after</source>
      <translation>提问上限</translation>
    </message>
    <message>
      <source>Stop at an accuracy of</source>
      <translation>达到此精度时停止</translation>
    </message>
    <message>
      <source>Stop it</source>
      <translation>停止任务</translation>
    </message>
    <message>
      <source>Stop preparing fine detail</source>
      <translation>停止准备精细模式</translation>
    </message>
    <message>
      <source>Stopped.</source>
      <translation>已停止。</translation>
    </message>
    <message>
      <source>Stopped. The finished maps are kept, and the next run goes on from there.</source>
      <translation>已停止。已完成的分类图会保留，下次运行将从此处继续。</translation>
    </message>
    <message>
      <source>Strata are written as a GeoTIFF. End {path} with .tif.</source>
      <translation>分层以 GeoTIFF 格式保存。请让 {path} 以 .tif 结尾。</translation>
    </message>
    <message>
      <source>Strata with no answer cover {share:.2%} of the map. The estimates leave them out, and the intervals are widened to allow for anything there.</source>
      <translation>没有判读结果的层占分类图的 {share:.2%}。估计中未包含这些层，置信区间已相应放宽，以涵盖其中的各种可能。</translation>
    </message>
    <message>
      <source>Strategies</source>
      <translation>策略</translation>
    </message>
    <message>
      <source>Strategy</source>
      <translation>策略</translation>
    </message>
    <message>
      <source>Stretch</source>
      <translation>拉伸</translation>
    </message>
    <message>
      <source>Stretch to this view</source>
      <translation>按当前视图拉伸</translation>
    </message>
    <message>
      <source>Stretching</source>
      <translation>正在拉伸</translation>
    </message>
    <message>
      <source>Striped where this image is unlike every label, so the model may not hold</source>
      <translation>条纹处表示此影像与所有标注都不相似，模型可能不适用</translation>
    </message>
    <message>
      <source>Studying this view. A click will be answered in a moment.</source>
      <translation>正在分析当前视图。点击后稍候即有结果。</translation>
    </message>
    <message>
      <source>Sum of all zones</source>
      <translation>全部分区合计</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>概要</translation>
    </message>
    <message>
      <source>Summing the zones</source>
      <translation>正在统计分区</translation>
    </message>
    <message>
      <source>Support vector machine</source>
      <translation>支持向量机</translation>
    </message>
    <message>
      <source>Sure</source>
      <translation>置信度</translation>
    </message>
    <message>
      <source>Swipe</source>
      <translation>卷帘</translation>
    </message>
    <message>
      <source>Table by zone</source>
      <translation>分区统计表</translation>
    </message>
    <message>
      <source>Table by zone…</source>
      <translation>分区统计表…</translation>
    </message>
    <message>
      <source>Take it back</source>
      <translation>重新纳入</translation>
    </message>
    <message>
      <source>Take theirs</source>
      <translation>采用对方的</translation>
    </message>
    <message>
      <source>Target accuracy</source>
      <translation>目标精度</translation>
    </message>
    <message>
      <source>Test on</source>
      <translation>测试数据</translation>
    </message>
    <message>
      <source>Test set</source>
      <translation>测试集</translation>
    </message>
    <message>
      <source>Text encoding</source>
      <translation>文本编码</translation>
    </message>
    <message>
      <source>That includes the errors of both. Validate this map for areas with intervals.</source>
      <translation>其中包含两幅图各自的误差。请验证此图，以得到带置信区间的面积。</translation>
    </message>
    <message>
      <source>That patch is {name} already.</source>
      <translation>该图斑已经是“{name}”。</translation>
    </message>
    <message>
      <source>That place lies outside the image. Check the order of the two numbers.</source>
      <translation>该位置在影像之外。请检查两个数的顺序。</translation>
    </message>
    <message>
      <source>The ROI counts in {path} do not add up: its ID column starts again in other places than its “ROI npts” lines say. Its rows were sorted or edited: export the ROIs again.</source>
      <translation>{path} 中的 ROI 点数不符：ID 列重新编号的位置与“ROI npts”行不一致。数据行被排序或修改过，请重新导出 ROI。</translation>
    </message>
    <message>
      <source>The ROI counts in {path} do not add up: its “ROI npts” lines promise {expected:,} points, but it holds {found:,}. It is cut short or was edited: export the ROIs again.</source>
      <translation>{path} 中的 ROI 点数不符：按“ROI npts”行应有 {expected:,} 个点，实际有 {found:,} 个。文件不完整或被修改过，请重新导出 ROI。</translation>
    </message>
    <message>
      <source>The ROI counts in {path} do not add up: “{name}” should have {expected:,} points, but has {found:,}. Correct its “ROI npts” line, or export the ROIs again.</source>
      <translation>{path} 中的 ROI 点数不符：“{name}”应有 {expected:,} 个点，实际有 {found:,} 个。请更正其“ROI npts”行，或重新导出 ROI。</translation>
    </message>
    <message>
      <source>The X and Y columns of {path} are not whole pixel numbers. Name map coordinates “Map X” and “Map Y”, or export the ROIs again.</source>
      <translation>{path} 的 X 列和 Y 列不是整数行列号。请将地图坐标列命名为“Map X”和“Map Y”，或重新导出 ROI。</translation>
    </message>
    <message>
      <source>The accuracies in the margins are weighted by area, with their 95% intervals.</source>
      <translation>边栏中的精度按面积加权，并附 95% 置信区间。</translation>
    </message>
    <message>
      <source>The accuracy is that of the ground that the map gives a class.</source>
      <translation>该精度仅针对分类图给出了类别的区域。</translation>
    </message>
    <message>
      <source>The accuracy of this map has not been assessed.</source>
      <translation>此分类图尚未进行精度评价。</translation>
    </message>
    <message>
      <source>The analyst was asked about {asked:,} parcels (strategy: {strategy}; rounds: {rounds}).</source>
      <translation>共就 {asked:,} 个地块向分析人员提问（策略：{strategy}；轮数：{rounds}）。</translation>
    </message>
    <message>
      <source>The area lies outside the image, so nothing was changed.</source>
      <translation>该区域位于影像之外，未作任何更改。</translation>
    </message>
    <message>
      <source>The area of interest encloses nothing. Draw it again, with three corners or more.</source>
      <translation>研究区没有围成任何范围。请重新绘制，至少需要三个顶点。</translation>
    </message>
    <message>
      <source>The areas here are from before clean-up.</source>
      <translation>此处面积为后处理之前的值。</translation>
    </message>
    <message>
      <source>The array {name} was read as {height} rows, {width} columns and {count} bands.</source>
      <translation>数组 {name} 已按 {height} 行、{width} 列、{count} 个波段读取。</translation>
    </message>
    <message>
      <source>The band values in {path} differ from the image's but follow them closely, as after another calibration. The image's values were used.</source>
      <translation>{path} 中的波段值与影像不同但高度相关，可能是定标方式不同。已使用影像的值。</translation>
    </message>
    <message>
      <source>The band values in {path} do not match the image at the same pixels, so the ROIs were made for another image or have an offset. Open the image that they were drawn on; if this is the same ground on another date, choose to use the positions all the same (--trust-positions).</source>
      <translation>{path} 中的波段值与影像相同位置的像元不符，说明这些 ROI 是为另一幅影像制作的，或存在偏移。请打开绘制时所用的影像；如果这是同一地区的另一时相，请勾选“即使光谱不符也使用这些位置”。</translation>
    </message>
    <message>
      <source>The bands are fixed, since some labels come from another file.</source>
      <translation>部分标注来自其他文件，因此不能更改波段。</translation>
    </message>
    <message>
      <source>The bands of each date</source>
      <translation>每个日期的波段</translation>
    </message>
    <message>
      <source>The bands of {path} have no names that match the model's, and would fit it far better in the order {order}. Save them in that order, or map it as it is (--anyway).</source>
      <translation>{path} 的波段没有与模型对应的名称，且按 {order} 的顺序排列会吻合得多。请按该顺序保存，或按原样制图（--anyway）。</translation>
    </message>
    <message>
      <source>The bands of {path} have no names that match those of {other}, and would fit them far better in the order {order}. Name the bands of both (--band-names FILE=red,green,nir). If the ground really differs so much, give them a scale of 1 (--units FILE=1).</source>
      <translation>{path} 的波段没有与 {other} 对应的名称，且按 {order} 的顺序排列会吻合得多。请为二者的波段命名（--band-names FILE=red,green,nir）。若地物确实差异如此之大，请将比例系数设为 1（--units FILE=1）。</translation>
    </message>
    <message>
      <source>The budget of {budget} questions is spent.</source>
      <translation>已达到 {budget} 个问题的提问上限。</translation>
    </message>
    <message>
      <source>The chosen features contradict the spatial context. Leave the context on auto.</source>
      <translation>所选特征与空间上下文的设置相矛盾。请将上下文保持为自动。</translation>
    </message>
    <message>
      <source>The class map, with its scale bar and legend</source>
      <translation>分类图及其比例尺和图例</translation>
    </message>
    <message>
      <source>The class of this edit has been deleted. Choose another.</source>
      <translation>此编辑的类别已被删除。请另选一个。</translation>
    </message>
    <message>
      <source>The class to change and the class that it becomes are the same. Choose another.</source>
      <translation>原类别与目标类别相同。请另选一个。</translation>
    </message>
    <message>
      <source>The class whose probability counts</source>
      <translation>以哪个类别的概率为准</translation>
    </message>
    <message>
      <source>The classes declared in the field “{field}” were the labels, and each parcel was predicted by a classifier that was trained without its own declaration.</source>
      <translation>以字段“{field}”中的申报类别作为标注，每个地块由未使用其自身申报训练的分类器预测。</translation>
    </message>
    <message>
      <source>The classes of {reference} and {map} can be paired by their values alone, and that way they look swapped: the two files seem to number them differently. If they do, add {likely}. If the values do mean the same classes, add {by_value}.</source>
      <translation>{reference} 与 {map} 的类别只能按数值配对，而这样配对看起来是颠倒的：两个文件的编号似乎不同。若确实如此，请加上 {likely}。若这些数值确实表示相同的类别，请加上 {by_value}。</translation>
    </message>
    <message>
      <source>The classes were found</source>
      <translation>类别的获取方式</translation>
    </message>
    <message>
      <source>The classes were taken from the field “{field}”.</source>
      <translation>类别取自字段“{field}”。</translation>
    </message>
    <message>
      <source>The classification used {used} of its {bands} bands.</source>
      <translation>分类使用了 {bands} 个波段中的 {used} 个。</translation>
    </message>
    <message>
      <source>The classifier ({classifier}; random seed {seed}) learned from {labels:,} labelled parcels in {classes} classes.</source>
      <translation>分类器（{classifier}；随机种子 {seed}）使用 {classes} 个类别的 {labels:,} 个已标注地块训练。</translation>
    </message>
    <message>
      <source>The classifier ({classifier}; random seed {seed}) was trained on {labels:,} labelled pixels in {classes} classes, from {fewest:,} to {most:,} a class.</source>
      <translation>分类器（{classifier}；随机种子 {seed}）使用 {classes} 个类别的 {labels:,} 个已标注像元训练，每类 {fewest:,} 至 {most:,} 个。</translation>
    </message>
    <message>
      <source>The clean-up that is set in Finish applies to it too.</source>
      <translation>“修整”中设置的后处理同样作用于它。</translation>
    </message>
    <message>
      <source>The cluster at {address} stopped working ({cause}). Check that the scheduler runs, and that it and the workers have this version of Quadrat. Then run the batch again: finished maps are kept.</source>
      <translation>{address} 处的集群已停止工作（{cause}）。请确认调度器正在运行，且调度器和工作节点都装有此版本的 Quadrat，然后重新运行批处理；已完成的分类图会保留。</translation>
    </message>
    <message>
      <source>The computer ran out of memory. Your files and labels are safe. Close other programs and try again, or work on a smaller area or on fewer bands or dates.</source>
      <translation>计算机内存不足。您的文件和标注均未受影响。请关闭其他程序后重试，或缩小范围、减少波段或日期。</translation>
    </message>
    <message>
      <source>The confidence is that of {path}.</source>
      <translation>置信度取自 {path}。</translation>
    </message>
    <message>
      <source>The count is the map's own: objects that it fused or missed are not corrected for.</source>
      <translation>该数量直接来自分类图，未对粘连或遗漏的对象作校正。</translation>
    </message>
    <message>
      <source>The date in {name} may be {one} or {other}, and no other name tells which. Say whether the day or the month comes first (--date-order dmy, --date-order mdy).</source>
      <translation>{name} 中的日期可能是 {one}，也可能是 {other}，且无法从其他名称判断。请说明日在前还是月在前（--date-order dmy, --date-order mdy）。</translation>
    </message>
    <message>
      <source>The dates in {path} can be read as day/month or as month/day, which choose different samples. Write them as 2021-06-14.</source>
      <translation>{path} 中的日期既可按日/月也可按月/日解读，两者选出的样本不同。请写成 2021-06-14 的形式。</translation>
    </message>
    <message>
      <source>The day comes first</source>
      <translation>日在前</translation>
    </message>
    <message>
      <source>The earlier class map</source>
      <translation>较早的分类图</translation>
    </message>
    <message>
      <source>The edge of {path} could not be read.</source>
      <translation>无法读取 {path} 的边缘。</translation>
    </message>
    <message>
      <source>The edits that are selected</source>
      <translation>选中的编辑</translation>
    </message>
    <message>
      <source>The estimated area corrects the map where the interpreter saw otherwise. The interval holds, with 95% confidence, the area that the interpreter would find on the whole image.</source>
      <translation>估计面积按判读结果与地图不同之处作了校正。该区间以 95% 的置信度包含判读者在整幅影像上会得到的面积。</translation>
    </message>
    <message>
      <source>The estimates appear here once the sample is answered.</source>
      <translation>样本判读完成后，估计结果将显示在此处。</translation>
    </message>
    <message>
      <source>The estimates share out the unclassified ground too, so they add up to more.</source>
      <translation>估计面积也分摊了未分类区域，因此合计更大。</translation>
    </message>
    <message>
      <source>The estimates stay hidden until you finish, or go back to Label.</source>
      <translation>完成判读或返回“标注”之前，不显示估计结果。</translation>
    </message>
    <message>
      <source>The extra layer {name} is {difference} as the one that the model was trained with. If its units differ, state them (--units FILE={scale:.3g}). Otherwise give it a scale of 1.</source>
      <translation>与训练模型时所用的图层相比，附加图层 {name} {difference}。若单位不同，请指明其单位（--units FILE={scale:.3g}）；否则请将其比例系数设为 1。</translation>
    </message>
    <message>
      <source>The field “design” of point {number} in {path} has been changed or cut short, so the point cannot be weighed. Copy that field back from the sample as it was drawn.</source>
      <translation>{path} 中第 {number} 个点的“design”字段已被改动或截断，无法为该点加权。请从最初抽取的样本中把该字段复制回来。</translation>
    </message>
    <message>
      <source>The field “{field}” of {path} has more than {limit} different values, so it does not hold classes. Choose another class field (--field).</source>
      <translation>{path} 的字段“{field}”有超过 {limit} 个不同的值，因此不是类别字段。请另选类别字段。</translation>
    </message>
    <message>
      <source>The field “{field}” of {path} holds none of the model's classes, which are: {names}. Choose another field, or give the classes the same names.</source>
      <translation>{path} 的字段“{field}”不含模型的任何类别。模型的类别为：{names}。请选择其他字段，或使类别名称一致。</translation>
    </message>
    <message>
      <source>The field “{field}” of {path} is empty. Choose another class field (--field).</source>
      <translation>{path} 的字段“{field}”为空。请另选类别字段。</translation>
    </message>
    <message>
      <source>The figures are its area on the map and its labels. Right-click to edit it.</source>
      <translation>数字是它在分类图上的面积和标注数。右键单击可编辑。</translation>
    </message>
    <message>
      <source>The file is still being read. Try again in a moment.</source>
      <translation>文件仍在读取中。请稍后再试。</translation>
    </message>
    <message>
      <source>The file labels {total:,} pixels, more than the limit of {limit:,}. They were thinned evenly, to one in every {step} rows and columns; classes of up to {small:,} pixels were kept whole.</source>
      <translation>该文件标注了 {total:,} 个像元，超过上限 {limit:,}。已均匀抽稀为每 {step} 行、每 {step} 列取一个；不超过 {small:,} 个像元的类别完整保留。</translation>
    </message>
    <message>
      <source>The files are</source>
      <translation>这些文件是</translation>
    </message>
    <message>
      <source>The files differ in pixel size or extent. All are read on one grid of {width} x {height} pixels, by nearest neighbour.</source>
      <translation>各文件的像元大小或范围不同。均按最近邻法读取到 {width} x {height} 像元的同一网格上。</translation>
    </message>
    <message>
      <source>The files have several dates but are stacked as bands, so a cloud on any date leaves the pixel out.</source>
      <translation>这些文件有多个日期，但按波段堆叠，因此任一日期有云的像元都会被排除。</translation>
    </message>
    <message>
      <source>The files name their bands differently, so the bands are matched by their order.</source>
      <translation>各文件的波段名称不同，因此按顺序匹配波段。</translation>
    </message>
    <message>
      <source>The files, dates, pixel size and drawn area of a collection cannot be changed. Choose them when you open the images.</source>
      <translation>影像集的文件、日期、像元大小和手绘研究区不能更改。请在打开影像时选定。</translation>
    </message>
    <message>
      <source>The folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>The ground really differs</source>
      <translation>地物确实不同</translation>
    </message>
    <message>
      <source>The ground that the map covers has changed since the sample was drawn. Accuracies and areas hold only where the sampled map had a class. Draw a new sample for the whole map.</source>
      <translation>抽样之后，分类图的覆盖范围有了变化。精度和面积仅适用于抽样时已分类的范围。如需评价整幅分类图，请重新抽取样本。</translation>
    </message>
    <message>
      <source>The ground with a class</source>
      <translation>有类别的面积</translation>
    </message>
    <message>
      <source>The guess has just changed. Press Enter again to accept the new one.</source>
      <translation>预测刚刚改变。再按一次 Enter 接受新的预测。</translation>
    </message>
    <message>
      <source>The header of {path} does not give one “{key}” value for each of {count} bands, so that list was not used.</source>
      <translation>{path} 的头文件没有为 {count} 个波段各给出一个“{key}”值，因此未使用该列表。</translation>
    </message>
    <message>
      <source>The header of {path} should give {count:,} numbers under “{key}”. Correct it, with decimal points.</source>
      <translation>{path} 的头文件应在“{key}”下给出 {count:,} 个数值。请更正，并使用小数点。</translation>
    </message>
    <message>
      <source>The image has no coordinate system, so its pixels are taken to be the model's {size:.3g} m.</source>
      <translation>影像没有坐标系，因此假定其像元与模型的相同，为 {size:.3g} 米。</translation>
    </message>
    <message>
      <source>The image has no valid pixel. Check its nodata value, its masks and the area of interest.</source>
      <translation>影像没有有效像元。请检查其无数据值、掩膜和研究区。</translation>
    </message>
    <message>
      <source>The image has pixels of {size:.4g} m. Larger ones are quicker to map, and often map large things as well. The map gets these pixels too.</source>
      <translation>影像的像元为 {size:.4g} 米。像元越大，制图越快，对较大地物的效果往往一样好。分类图也将使用这样的像元。</translation>
    </message>
    <message>
      <source>The image on show</source>
      <translation>当前显示的影像</translation>
    </message>
    <message>
      <source>The image that is being mapped. It is hatched where it has no data or is masked</source>
      <translation>正在分类的影像。无数据或被掩膜的地方以斜线表示</translation>
    </message>
    <message>
      <source>The image to map</source>
      <translation>待分类的影像</translation>
    </message>
    <message>
      <source>The image's control points are too few, or lie on one line, so nothing can be placed on it by coordinates. Give it at least three that form a triangle.</source>
      <translation>影像的控制点太少或位于同一直线上，无法按坐标定位。请至少提供三个能构成三角形的控制点。</translation>
    </message>
    <message>
      <source>The image's pixels of {found:.3g} m were resampled to the model's {own:.3g} m.</source>
      <translation>影像的 {found:.3g} 米像元已重采样为模型的 {own:.3g} 米。</translation>
    </message>
    <message>
      <source>The image's units</source>
      <translation>影像的单位</translation>
    </message>
    <message>
      <source>The image's; or 2021-06-14, or any</source>
      <translation>影像的日期；或 2021-06-14，或 any</translation>
    </message>
    <message>
      <source>The imagery ({name}; {grid}) was classified with Quadrat {version}.</source>
      <translation>使用 Quadrat {version} 对影像（{name}；{grid}）进行了分类。</translation>
    </message>
    <message>
      <source>The imagery is of {count} dates, from {first} to {last}.</source>
      <translation>影像共 {count} 期，从 {first} 到 {last}。</translation>
    </message>
    <message>
      <source>The imagery is of {dates}.</source>
      <translation>影像日期为 {dates}。</translation>
    </message>
    <message>
      <source>The imagery was not packed. Your colleague will be asked where it is.</source>
      <translation>影像未打包。同事打开时会被询问影像的位置。</translation>
    </message>
    <message>
      <source>The images differ in pixel size, or some have none. The model sees each at its own, so label some of every size.</source>
      <translation>各影像的像元大小不同，或有些影像没有像元大小。模型按各自的像元大小处理，因此每种大小都请标注一些。</translation>
    </message>
    <message>
      <source>The images of both dates</source>
      <translation>两个日期的影像</translation>
    </message>
    <message>
      <source>The images, parcels or masks have changed since the sample was drawn. Draw a new one.</source>
      <translation>抽样之后影像、地块或掩膜已有变化。请重新抽样。</translation>
    </message>
    <message>
      <source>The labelled area in {path} lies outside the image. Check that it was made for this image.</source>
      <translation>{path} 中的完整标注区域位于影像之外。请确认它是为这幅影像制作的。</translation>
    </message>
    <message>
      <source>The labelled parcels were cross-validated, each held out whole.</source>
      <translation>对已标注地块进行了交叉验证，每个地块整体留出。</translation>
    </message>
    <message>
      <source>The labels have no positions on the image, so the labelled area in {path} cannot be used.</source>
      <translation>这些标注在影像上没有位置，无法使用 {path} 中的完整标注区域。</translation>
    </message>
    <message>
      <source>The language changes when Quadrat next starts.</source>
      <translation>语言设置将在下次启动 Quadrat 时生效。</translation>
    </message>
    <message>
      <source>The later one, on any grid</source>
      <translation>较晚的分类图，任意网格均可</translation>
    </message>
    <message>
      <source>The layer is elevation in metres, and its slope is used too.</source>
      <translation>该图层是以米为单位的高程，其坡度也一并使用。</translation>
    </message>
    <message>
      <source>The leading class of each zone</source>
      <translation>各分区的主导类别</translation>
    </message>
    <message>
      <source>The learning curve starts after the first round.</source>
      <translation>第一轮结束后开始绘制学习曲线。</translation>
    </message>
    <message>
      <source>The least area cannot be {area}. Give square metres, or 0 to keep every object.</source>
      <translation>最小面积不能为 {area}。请以平方米给出，或用 0 保留所有对象。</translation>
    </message>
    <message>
      <source>The legend in {path} is damaged. Restore that file, or delete it to do without its class names.</source>
      <translation>{path} 中的图例已损坏。请恢复该文件；如果不需要其中的类别名称，也可将其删除。</translation>
    </message>
    <message>
      <source>The map</source>
      <translation>分类图</translation>
    </message>
    <message>
      <source>The map agrees with {agreed} of {asked} blind answers, so {bounds} of it is right, at 95% confidence. The target is {target:.0%}.</source>
      <translation>地图与 {asked} 个盲判回答中的 {agreed} 个一致，因此在 95% 置信度下，其正确率为 {bounds}。目标为 {target:.0%}。</translation>
    </message>
    <message>
      <source>The map and its confidence for a GIS, the report as PDF and HTML, areas and accuracies as CSV, and your labels, edits and model.</source>
      <translation>供 GIS 使用的分类图及置信度，PDF 和 HTML 报告，CSV 格式的面积与精度，以及标注、编辑和模型。</translation>
    </message>
    <message>
      <source>The map appears as soon as a second class has a label.</source>
      <translation>第二个类别一有标注，分类图就会出现。</translation>
    </message>
    <message>
      <source>The map changed after the sample was seen, so it was estimated through the strata of the map that was sampled.</source>
      <translation>分类图在查看样本之后有过改动，因此借助抽样时分类图的分层进行估计。</translation>
    </message>
    <message>
      <source>The map changed after the sample was seen. The estimates are for the new map, through the strata of the map that was sampled and over that map's area (Stehman 2014).</source>
      <translation>分类图在查看样本之后有过更改。估计结果针对新的分类图，但沿用抽样时分类图的分层和范围（Stehman 2014）。</translation>
    </message>
    <message>
      <source>The map has changed since it was validated. Choose Validate for its estimates.</source>
      <translation>分类图在验证之后已有变化。请选择“验证”查看其估计结果。</translation>
    </message>
    <message>
      <source>The map has no classified pixel to validate. Label some pixels first.</source>
      <translation>分类图中没有可供验证的已分类像元。请先标注一些像元。</translation>
    </message>
    <message>
      <source>The map has no coordinate system, so areas and lengths are in pixels.</source>
      <translation>分类图没有坐标系，因此面积和长度以像元计。</translation>
    </message>
    <message>
      <source>The map has settled, so go on to Finish.</source>
      <translation>分类图已稳定，可以转到“修整”。</translation>
    </message>
    <message>
      <source>The map has {count:,} transitions, and at most {limit} classes can be validated. Validate {name}, in which the rarest are one class.</source>
      <translation>此地图有 {count:,} 种转移类型，而最多只能验证 {limit} 个类别。请验证 {name}，其中最少见的类型已合为一类。</translation>
    </message>
    <message>
      <source>The map is compared with separate reference labels. The figures describe those places, which need not be typical of the whole map.</source>
      <translation>将分类图与独立的参考标注进行比较。这些数值只反映参考标注所在的位置，未必能代表整幅分类图。</translation>
    </message>
    <message>
      <source>The map is frozen as it would be exported. You then name a random sample of its pixels without seeing the map, and that gives its accuracy and each class's area, with 95% intervals.</source>
      <translation>分类图将按导出时的状态冻结。随后请在看不到分类图的情况下判读随机抽取的像元，由此得到分类精度、各类别面积及其 95% 置信区间。</translation>
    </message>
    <message>
      <source>The map is frozen as it would be exported. You then name a random sample of whole parcels without seeing the map, and that gives its accuracy by count and by area, with 95% intervals.</source>
      <translation>分类图按导出时的状态冻结。随后您在看不到分类图的情况下判读随机抽取的完整地块，由此得到按数量和按面积计的精度及其 95% 置信区间。</translation>
    </message>
    <message>
      <source>The map is hidden. If you are unsure, choose Can't tell: it widens the interval.</source>
      <translation>地图已隐藏。如果拿不准，请选“无法判断”：它会使区间变宽。</translation>
    </message>
    <message>
      <source>The map is made from each parcel's mean spectrum.</source>
      <translation>分类图依据各地块的平均光谱生成。</translation>
    </message>
    <message>
      <source>The map is made from {parts}.</source>
      <translation>分类图依据：{parts}。</translation>
    </message>
    <message>
      <source>The map is not validated, so no figure holds for all of it.</source>
      <translation>分类图尚未验证，因此没有对整幅图成立的精度。</translation>
    </message>
    <message>
      <source>The map is speckled, so holes no larger than its specks were filled.</source>
      <translation>分类图碎斑较多，因此已填补不大于碎斑的空洞。</translation>
    </message>
    <message>
      <source>The map lacks these classes of the reference, so their pixels count as errors: {names}.</source>
      <translation>分类图缺少参考数据中的以下类别，其像元均计为错误：{names}。</translation>
    </message>
    <message>
      <source>The map leans most on {family}.</source>
      <translation>分类图的主要依据：{family}。</translation>
    </message>
    <message>
      <source>The map leaves every pixel unclassified. Lower the least confidence.</source>
      <translation>分类图的所有像元均未分类。请调低最低置信度。</translation>
    </message>
    <message>
      <source>The map to validate is {name}, which was made elsewhere.</source>
      <translation>待验证的是外部分类图 {name}。</translation>
    </message>
    <message>
      <source>The map was not written to {folder}. The workers must share it.</source>
      <translation>分类图未写入 {folder}。各工作节点必须共享该文件夹。</translation>
    </message>
    <message>
      <source>The map was smoothed with a {size} × {size} majority filter.</source>
      <translation>分类图经 {size} × {size} 众数滤波平滑。</translation>
    </message>
    <message>
      <source>The map {map} was made elsewhere. It was laid on the imagery ({name}; {grid}) with Quadrat {version}.</source>
      <translation>分类图 {map} 由其他途径制作，用 Quadrat {version} 叠置到影像（{name}；{grid}）上。</translation>
    </message>
    <message>
      <source>The map {name} ({grid}) was assessed with Quadrat {version}.</source>
      <translation>使用 Quadrat {version} 对分类图 {name}（{grid}）进行了精度评价。</translation>
    </message>
    <message>
      <source>The map's extent changed too, and the estimates hold only for the area that was sampled.</source>
      <translation>分类图的范围也有变化，估计结果仅适用于抽样时的范围。</translation>
    </message>
    <message>
      <source>The map's nodata was scored as the classes that the map leaves out.</source>
      <translation>分类图的无数据区按图中略去的类别计分。</translation>
    </message>
    <message>
      <source>The map: {name}</source>
      <translation>分类图：{name}</translation>
    </message>
    <message>
      <source>The maps differ on {share:.1%} of the ground.</source>
      <translation>两幅图在 {share:.1%} 的地面上不同。</translation>
    </message>
    <message>
      <source>The maps have different grids. Both are read on that of {name}, by nearest neighbour.</source>
      <translation>两幅图的网格不同。均按最近邻法读取到 {name} 的网格上。</translation>
    </message>
    <message>
      <source>The mean of each class's training labels.</source>
      <translation>各类别训练标注的平均光谱。</translation>
    </message>
    <message>
      <source>The minimum mapping unit cannot be {pixels} pixels. Choose a number from 2 to {limit:,}.</source>
      <translation>最小制图单元不能为 {pixels} 个像元。请选择 2 到 {limit:,} 之间的数。</translation>
    </message>
    <message>
      <source>The model has no class “{name}”. Its classes are: {names}.</source>
      <translation>模型中没有类别“{name}”。它的类别有：{names}。</translation>
    </message>
    <message>
      <source>The model learned from these layers too. Keep each one that also covers the other image, and replace the rest with that place's own.</source>
      <translation>模型也用到了这些图层。能覆盖另一幅影像的可以保留，其余请换成当地的图层。</translation>
    </message>
    <message>
      <source>The model learns from those that you tick. To look at an index, choose it in place of the composite: the common ones and the ticked ones are there.</source>
      <translation>模型会使用勾选的指数学习。若要查看某个指数，请在波段组合处选择它：常用的和已勾选的指数都在那里。</translation>
    </message>
    <message>
      <source>The model leaves out these bands, which vary at random from pixel to pixel: {bands}.</source>
      <translation>以下波段在像元之间随机变化，模型未使用：{bands}。</translation>
    </message>
    <message>
      <source>The model looks at each pixel's surroundings, which {path} does not hold. Give a whole image, or train a model with spatial context off.</source>
      <translation>模型需要各像元的邻域信息，而 {path} 中没有。请提供完整的影像，或关闭空间上下文后训练模型。</translation>
    </message>
    <message>
      <source>The model needs band {number} ({name}), which is left out of {path} ({reason}). Give an image that has it, or train a model without that band.</source>
      <translation>模型需要波段 {number}（{name}），但它在 {path} 中已被排除（{reason}）。请提供含有该波段的影像，或训练不使用该波段的模型。</translation>
    </message>
    <message>
      <source>The model needs every one of these layers. Choose a file for each.</source>
      <translation>模型需要所有这些图层。请为每个图层选择文件。</translation>
    </message>
    <message>
      <source>The model was trained with these extra layers: {expected}. {path} has these: {found}. Add the same kinds (--add, --add-dem).</source>
      <translation>模型训练时使用了以下附加图层：{expected}。{path} 的附加图层为：{found}。请添加相同种类的图层（--add, --add-dem）。</translation>
    </message>
    <message>
      <source>The month comes first</source>
      <translation>月在前</translation>
    </message>
    <message>
      <source>The more uneven the bars, the more Ba-AL asks about the small classes.</source>
      <translation>各柱越不均衡，Ba-AL 就越多地询问小类别。</translation>
    </message>
    <message>
      <source>The most doubtful: {count}</source>
      <translation>最可疑的 {count} 景</translation>
    </message>
    <message>
      <source>The name {path} does not say what to write. End it with .gpkg, .shp or .geojson for a layer, or with .csv or .xlsx for a table.</source>
      <translation>无法从文件名 {path} 判断要写入的格式。图层请以 .gpkg、.shp 或 .geojson 结尾，表格请以 .csv 或 .xlsx 结尾。</translation>
    </message>
    <message>
      <source>The name {path} does not say which kind of layer to write. End it with .gpkg for a GeoPackage, .shp for a Shapefile or .geojson for GeoJSON.</source>
      <translation>无法从文件名 {path} 判断要写入哪种图层。GeoPackage 请以 .gpkg 结尾，Shapefile 以 .shp 结尾，GeoJSON 以 .geojson 结尾。</translation>
    </message>
    <message>
      <source>The name {path} does not say which kind of map to write. End it with .tif for a GeoTIFF, .img for an ENVI image, or .gpkg, .shp or .geojson for polygons.</source>
      <translation>无法从文件名 {path} 判断要写入哪种分类图。GeoTIFF 请以 .tif 结尾，ENVI 影像以 .img 结尾，多边形以 .gpkg、.shp 或 .geojson 结尾。</translation>
    </message>
    <message>
      <source>The networks need their weights. Run “quadrat weights” to get them.</source>
      <translation>预训练网络需要权重文件。请运行“quadrat weights”获取。</translation>
    </message>
    <message>
      <source>The next questions are about this scene. Then redo the maps.</source>
      <translation>接下来的问题将针对这一景。之后请重做地图。</translation>
    </message>
    <message>
      <source>The next questions are chosen when a round ends. The gallery shows a whole round.</source>
      <translation>每轮结束时选择下一轮的问题。“批量确认”会显示整轮问题。</translation>
    </message>
    <message>
      <source>The number of dates of {path} is {found}, but the model was trained on {expected}: {dates}. Give as many, or train a model on these.</source>
      <translation>{path} 有 {found} 个日期，而模型训练时有 {expected} 个：{dates}。请提供同样多的日期，或用这些日期训练模型。</translation>
    </message>
    <message>
      <source>The numbers in {name} and the names beside it may be dates. Say in which order ({options}), or that the files are bands of one image (--combine bands).</source>
      <translation>{name} 及其旁边文件名中的数字可能是日期。请说明其顺序（{options}），或说明这些文件是同一影像的波段（--combine bands）。</translation>
    </message>
    <message>
      <source>The objects and the footprints cover different ground, and each counts against the other there. Give the ground that both cover as --within.</source>
      <translation>对象与参考轮廓的覆盖范围不同，不重合之处均被计为错误。请用 --within 给出两者共同覆盖的范围。</translation>
    </message>
    <message>
      <source>The only one</source>
      <translation>文件中唯一的一个</translation>
    </message>
    <message>
      <source>The other half of the scene</source>
      <translation>影像的另一半</translation>
    </message>
    <message>
      <source>The other image's extra layers</source>
      <translation>另一幅影像的附加图层</translation>
    </message>
    <message>
      <source>The other {count:,} maps are in the folder.</source>
      <translation>其余 {count:,} 幅分类图在文件夹中。</translation>
    </message>
    <message>
      <source>The outlines that Export writes</source>
      <translation>导出时写入的轮廓</translation>
    </message>
    <message>
      <source>The pack holds the project with its labels, masks, overlays and zones. Is the imagery to go in too? Leave it out if your colleague has it.</source>
      <translation>项目包含有项目及其标注、掩膜、叠加层和分区。是否也放入影像？如果同事已有影像，可以不放。</translation>
    </message>
    <message>
      <source>The parcel in question is outlined in yellow, and its close-ups are on the right.</source>
      <translation>所问的地块以黄色勾出，其特写位于右侧。</translation>
    </message>
    <message>
      <source>The parcels are listed once there is a map of them.</source>
      <translation>生成分类图后，这里会列出各地块。</translation>
    </message>
    <message>
      <source>The parcels are still being read. Try again in a moment.</source>
      <translation>仍在读取地块。请稍后再试。</translation>
    </message>
    <message>
      <source>The percentages in the margins are weighted, so they are not ratios of the counts.</source>
      <translation>边栏中的百分比经过加权，因此不等于计数之比。</translation>
    </message>
    <message>
      <source>The pixel through time, over the class means</source>
      <translation>像元随时间的变化，叠加在类别均值上</translation>
    </message>
    <message>
      <source>The pixel's setting, and the pixel itself. Turn the wheel over either to zoom.</source>
      <translation>像元的周边环境和像元本身。在任一图上滚动滚轮可缩放。</translation>
    </message>
    <message>
      <source>The pixel's spectrum over the class means</source>
      <translation>该像元的光谱与各类别平均光谱</translation>
    </message>
    <message>
      <source>The pixels that you have labelled</source>
      <translation>您已标注的像元</translation>
    </message>
    <message>
      <source>The pixels were presented in shuffled order without the map's class, and the answers were never used for training.</source>
      <translation>像元以随机顺序呈现，不显示分类图的类别，判读结果从未用于训练。</translation>
    </message>
    <message>
      <source>The positions in {path} have an offset: its band values match the image only after a shift of {across:+} in X and {down:+} in Y. That shift was applied.</source>
      <translation>{path} 中的位置存在偏移：在 X 方向平移 {across:+}、Y 方向平移 {down:+} 后，其波段值才与影像相符。已应用此平移。</translation>
    </message>
    <message>
      <source>The project has changed meanwhile. Merge again.</source>
      <translation>项目在此期间已改变。请重新合并。</translation>
    </message>
    <message>
      <source>The project's model</source>
      <translation>项目中的模型</translation>
    </message>
    <message>
      <source>The questions are over, so go on to Finish.</source>
      <translation>提问已结束，请转到“修整”。</translation>
    </message>
    <message>
      <source>The reference classes come from records or another map, whose own errors count here too.</source>
      <translation>参考类别来自档案或其他地图，其自身的误差也计入其中。</translation>
    </message>
    <message>
      <source>The reference classes were judged by eye on finer or other imagery than made the map.</source>
      <translation>参考类别是在比制图影像分辨率更高的影像或其他影像上目视判读的。</translation>
    </message>
    <message>
      <source>The reference classes were judged by eye on the image that made the map. Where that image misleads, the interpreter and the map err together, so the map is likely to be less accurate on the ground, and the intervals do not allow for that.</source>
      <translation>参考类别是在用于制图的影像上目视判读的。影像产生误导之处，判读者与地图会一同出错，因此地图的实地精度很可能更低，置信区间并未考虑这一点。</translation>
    </message>
    <message>
      <source>The reference classes were observed on the ground.</source>
      <translation>参考类别是实地调查得到的。</translation>
    </message>
    <message>
      <source>The reference holds points of different samples, which cannot be weighed together. Assess each sample by itself, starting with that of {path}.</source>
      <translation>参考数据包含不同样本的点，不能一起加权。请逐个评估样本，先从 {path} 开始。</translation>
    </message>
    <message>
      <source>The reference is a stratified sample, and these figures are not weighted by its strata, so they do not describe the map. Add --stratified.</source>
      <translation>参考数据是分层样本，而这些数字没有按层加权，因此不能代表地图。请加上 --stratified。</translation>
    </message>
    <message>
      <source>The reference is too large to be a sample, so all of it was counted as it is.</source>
      <translation>参考数据太大，不可能是样本，因此已全部按原样计数。</translation>
    </message>
    <message>
      <source>The reference is {names}.</source>
      <translation>参考数据为 {names}。</translation>
    </message>
    <message>
      <source>The reference parcels were not treated as a probability sample.</source>
      <translation>参考地块未被视为概率样本。</translation>
    </message>
    <message>
      <source>The region holds {size:,.0f} pixels, and the limit is {limit:,}. Draw a smaller one.</source>
      <translation>该区域有 {size:,.0f} 个像元，而上限为 {limit:,}。请绘制小一些的区域。</translation>
    </message>
    <message>
      <source>The report</source>
      <translation>报告</translation>
    </message>
    <message>
      <source>The report says how. Classes judged on the image that was mapped share its errors, so they give agreement with the interpreter, and not accuracy.</source>
      <translation>报告会写明获取方式。在制图影像上判读的类别带有同样的误差，因此得到的是与判读的一致性，而不是精度。</translation>
    </message>
    <message>
      <source>The rest</source>
      <translation>其余</translation>
    </message>
    <message>
      <source>The rounds have stopped</source>
      <translation>提问已停止</translation>
    </message>
    <message>
      <source>The same as another file</source>
      <translation>与另一文件相同</translation>
    </message>
    <message>
      <source>The same kind of layer</source>
      <translation>同类图层</translation>
    </message>
    <message>
      <source>The same value everywhere</source>
      <translation>所有像元值相同</translation>
    </message>
    <message>
      <source>The sample by class</source>
      <translation>各类别的样本量</translation>
    </message>
    <message>
      <source>The sample is drawn, so the report will say if the map changes now.</source>
      <translation>样本已抽取；若此时改动分类图，报告中会注明。</translation>
    </message>
    <message>
      <source>The sample was drawn from {name}, and written in shuffled order without the map's class.</source>
      <translation>样本抽自 {name}，按随机顺序写出，不含地图的类别。</translation>
    </message>
    <message>
      <source>The scale and the offset must be numbers, and the scale must not be 0.</source>
      <translation>比例和偏移必须是数值，且比例不能为 0。</translation>
    </message>
    <message>
      <source>The scene</source>
      <translation>影像</translation>
    </message>
    <message>
      <source>The scenes that most need a look are at the top.</source>
      <translation>最需要查看的影像排在最前。</translation>
    </message>
    <message>
      <source>The scheduler at {address} has no workers yet. Waiting for them.</source>
      <translation>{address} 处的调度器还没有工作节点，正在等待。</translation>
    </message>
    <message>
      <source>The share must be above 0 and at most 1, label noise from 0 to 1, and the seed 0 or more.</source>
      <translation>比例须大于 0 且不超过 1，标注噪声在 0 到 1 之间，随机种子不小于 0。</translation>
    </message>
    <message>
      <source>The share of its ground that is unlike every label.</source>
      <translation>该影像中与所有标注都不相似的区域所占比例。</translation>
    </message>
    <message>
      <source>The share of the map that the last round changed</source>
      <translation>上一轮改变的分类图比例</translation>
    </message>
    <message>
      <source>The smaller classes are only in the table's file.</source>
      <translation>面积较小的类别仅见于统计表文件。</translation>
    </message>
    <message>
      <source>The spectra in {path} are not in the image's units: they are {difference}. Convert them, or state the scale and offset that turn the image's values into theirs (--scale, --offset).</source>
      <translation>{path} 中的光谱与影像的单位不同：它们{difference}。请先换算，或给出把影像值换算为光谱值的比例和偏移（--scale、--offset）。</translation>
    </message>
    <message>
      <source>The spectra in {path} have no values near the image's bands {numbers}. Leave those bands out (--leave-out-bands).</source>
      <translation>{path} 中的光谱在影像的波段 {numbers} 附近没有数值。请排除这些波段（--leave-out-bands）。</translation>
    </message>
    <message>
      <source>The spectra in {path} have {count:,} channels, and cannot be resampled because the image gives no wavelengths. List them under “wavelength” in a .hdr file beside it.</source>
      <translation>{path} 中的光谱有 {count:,} 个通道，但影像未给出波长，无法重采样。请在影像旁的 .hdr 文件中用“wavelength”列出波长。</translation>
    </message>
    <message>
      <source>The spectra in {path} were converted to the image's units.</source>
      <translation>{path} 中的光谱已换算为影像的单位。</translation>
    </message>
    <message>
      <source>The spectra in {path} were resampled to the image's bands.</source>
      <translation>{path} 中的光谱已重采样到影像的波段。</translation>
    </message>
    <message>
      <source>The spot check in {path} cannot be read: {cause}. Restore the file, or delete it.</source>
      <translation>无法读取 {path} 中的抽查：{cause}。请恢复或删除该文件。</translation>
    </message>
    <message>
      <source>The tables and figures are in {folder}.</source>
      <translation>图表已保存在 {folder}。</translation>
    </message>
    <message>
      <source>The target accuracy of {target:.0%} is reached.</source>
      <translation>已达到 {target:.0%} 的目标精度。</translation>
    </message>
    <message>
      <source>The target is agreement with the reference set if there is one, and cross-validation if not.</source>
      <translation>有参考数据集时，目标精度指与它的一致性；否则指交叉验证精度。</translation>
    </message>
    <message>
      <source>The truth does not cover this pixel.</source>
      <translation>此像元没有真值。</translation>
    </message>
    <message>
      <source>The truth is {name}.</source>
      <translation>真值为“{name}”。</translation>
    </message>
    <message>
      <source>The value 0 was read as a class. If 0 means unlabelled, choose to read it as background (--zero-is-background).</source>
      <translation>值 0 已作为一个类别读取。如果 0 表示未标注，请选择将其作为背景读取（--zero-is-background）。</translation>
    </message>
    <message>
      <source>The value {value:g} is taken for fill. If it is real, set the fill to none (--nodata none).</source>
      <translation>值 {value:g} 被视为填充值。若它是真实值，请将填充值设为 none（--nodata none）。</translation>
    </message>
    <message>
      <source>The values in {path} are not in the same units as those in {other}: they are {difference}. State the units of its files (--units FILE={scale:g},{offset:g}). If the ground really differs so much, give them a scale of 1 (--units FILE=1).</source>
      <translation>{path} 与 {other} 的数值单位不同：{difference}。请指明其文件的单位（--units FILE={scale:g},{offset:g}）。若地物确实差异如此之大，请将比例系数设为 1（--units FILE=1）。</translation>
    </message>
    <message>
      <source>The values in {path} are not in the same units as those that the model was trained on: they are {difference}. State the scale and offset that undo this (--scale, --offset), or a scale of 1 if the ground really differs so much. --anyway maps it as it is.</source>
      <translation>{path} 的值与模型训练所用的单位不同：它们{difference}。请给出可抵消此差异的比例和偏移（--scale、--offset）；若地面确实相差如此之大，请将比例设为 1。用 --anyway 可按原样制图。</translation>
    </message>
    <message>
      <source>The whole image</source>
      <translation>整幅影像</translation>
    </message>
    <message>
      <source>The whole map, with no gaps</source>
      <translation>整幅分类图（无缝隙）</translation>
    </message>
    <message>
      <source>The whole zone</source>
      <translation>整个分区</translation>
    </message>
    <message>
      <source>The x and y columns were read as longitude and latitude (WGS 84).</source>
      <translation>x 列和 y 列已按经度和纬度（WGS 84）读取。</translation>
    </message>
    <message>
      <source>The year comes first</source>
      <translation>年在前</translation>
    </message>
    <message>
      <source>The zones are those of {name}. A pixel counts by the share of it that a zone covers. These are the map's own areas, and carry its errors with them.</source>
      <translation>分区取自 {name}。每个像元按其被分区覆盖的比例计入。这些面积直接来自分类图，含有分类图的误差。</translation>
    </message>
    <message>
      <source>The {size:,} pixels that are in the sample stay, with their answers.</source>
      <translation>样本中已有的 {size:,} 个像元及其判读结果将保留。</translation>
    </message>
    <message>
      <source>The {size:,} reference pixels were taken to be a random sample of {strata} strata.</source>
      <translation>{size:,} 个参考像元被视为来自 {strata} 个层的随机样本。</translation>
    </message>
    <message>
      <source>The {size:,} reference pixels were taken to be a random sample stratified by the map's classes.</source>
      <translation>{size:,} 个参考像元被视为按分类图类别分层的随机样本。</translation>
    </message>
    <message>
      <source>Their class</source>
      <translation>对方的类别</translation>
    </message>
    <message>
      <source>Their image, which you do not have</source>
      <translation>你没有的对方影像</translation>
    </message>
    <message>
      <source>Theirs</source>
      <translation>对方的</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>Theme and language</source>
      <translation>主题与语言</translation>
    </message>
    <message>
      <source>Theme and language…</source>
      <translation>主题与语言…</translation>
    </message>
    <message>
      <source>Then add</source>
      <translation>再加上</translation>
    </message>
    <message>
      <source>There are no labels to write to {path} yet. Label some pixels first.</source>
      <translation>还没有可写入 {path} 的标注。请先标注一些像元。</translation>
    </message>
    <message>
      <source>There is a class named “{name}” already. Choose another name, or merge the two.</source>
      <translation>已有名为“{name}”的类别。请换一个名称，或合并这两个类别。</translation>
    </message>
    <message>
      <source>There is no index “{name}”. Choose from the Awesome Spectral Indices, such as {common}.</source>
      <translation>没有名为“{name}”的指数。请从 Awesome Spectral Indices 中选择，例如 {common}。</translation>
    </message>
    <message>
      <source>There is no map yet. Go to Label, and answer the first questions.</source>
      <translation>尚无分类图。请转到“标注”，回答第一批问题。</translation>
    </message>
    <message>
      <source>There is no model until a pixel has a label.</source>
      <translation>至少标注一个像元后才会有模型。</translation>
    </message>
    <message>
      <source>There is no other outline. Shift+click to add, or right-click to cut away.</source>
      <translation>没有其他轮廓。Shift+单击可添加，右键单击可切除。</translation>
    </message>
    <message>
      <source>There is no outline “{name}”. Choose pixels, smooth or square.</source>
      <translation>没有名为“{name}”的轮廓样式。请选择 pixels、smooth 或 square。</translation>
    </message>
    <message>
      <source>There is no room to unpack {path} in {folder}. Free some, or unpack it elsewhere and open the folder.</source>
      <translation>{folder} 中没有足够空间解压 {path}。请腾出空间，或解压到别处后打开该文件夹。</translation>
    </message>
    <message>
      <source>These are the {shown} largest of {count:,} zones.</source>
      <translation>此处为 {count:,} 个分区中最大的 {shown} 个。</translation>
    </message>
    <message>
      <source>These choices change the image's grid, so the labels would not fit. Keep the finest band and the same extent, or open the files as a new project.</source>
      <translation>这些选择会改变影像的网格，标注将无法对应。请保留最精细的波段和相同的范围，或将这些文件作为新项目打开。</translation>
    </message>
    <message>
      <source>These classes are in one map only, so all their ground counts as changed: {names}. If they are the same class, give them the same name.</source>
      <translation>这些类别只出现在一幅图中，因此其全部地面都计为变化：{names}。若是同一类别，请使用相同的名称。</translation>
    </message>
    <message>
      <source>These classes got no label: {names}.</source>
      <translation>以下类别没有得到标注：{names}。</translation>
    </message>
    <message>
      <source>These columns are empty or hold free text: {names}.</source>
      <translation>以下列为空或含有自由文本：{names}。</translation>
    </message>
    <message>
      <source>These dates come in several tiles or copies, which are joined: {dates}.</source>
      <translation>以下日期有多个分幅或副本，已合并：{dates}。</translation>
    </message>
    <message>
      <source>These dates have no cloud mask: {dates}.</source>
      <translation>这些日期没有云掩膜：{dates}。</translation>
    </message>
    <message>
      <source>These files are converted to the units of the first: {names}.</source>
      <translation>以下文件已转换为第一个文件的单位：{names}。</translation>
    </message>
    <message>
      <source>These files belong to no date or tile, and are extra layers: {names}.</source>
      <translation>以下文件不属于任何日期或分幅，用作附加图层：{names}。</translation>
    </message>
    <message>
      <source>These files have coarser pixels, and are read by nearest neighbour: {names}.</source>
      <translation>以下文件的像元较粗，按最近邻法读取：{names}。</translation>
    </message>
    <message>
      <source>These files have one band where the images have several, and were left out: {names}.</source>
      <translation>这些文件只有一个波段，而影像有多个波段，因此未使用：{names}。</translation>
    </message>
    <message>
      <source>These files of the project are missing, so they are not shown or used: {names}.</source>
      <translation>项目的这些文件已丢失，因此不会显示或使用：{names}。</translation>
    </message>
    <message>
      <source>These labels were drawn on {name}. Check that it is this image.</source>
      <translation>这些标注是在 {name} 上绘制的。请确认它就是当前影像。</translation>
    </message>
    <message>
      <source>These lie between {shortest:,.0f} and {longest:,.0f} nm.</source>
      <translation>其波长范围为 {shortest:,.0f} 至 {longest:,.0f} nm。</translation>
    </message>
    <message>
      <source>These names are nearly alike, and were kept apart: {names}.</source>
      <translation>以下名称十分相近，已作为不同类别保留：{names}。</translation>
    </message>
    <message>
      <source>These parcels differ from their declarations. Give each its true class, or go on to Export.</source>
      <translation>这些地块与申报不符。请给出各自的真实类别，或前往“导出”。</translation>
    </message>
    <message>
      <source>They date from {first} to {last}.</source>
      <translation>其日期从 {first} 到 {last}。</translation>
    </message>
    <message>
      <source>This imagery maps better with the pretrained networks, which are not installed.</source>
      <translation>使用预训练网络可以更好地对这类影像分类，但它们尚未安装。</translation>
    </message>
    <message>
      <source>This is a probability sample: pixels were drawn at random within strata and weighted by the area that they stand for. It tells how well the whole map agrees with the interpreter.</source>
      <translation>这是概率样本：像元在各层内随机抽取，并按其代表的面积加权。它说明整幅地图与判读的一致程度。</translation>
    </message>
    <message>
      <source>This is by area. By count it is {accuracy}.</source>
      <translation>以上按面积计。按数量计为 {accuracy}。</translation>
    </message>
    <message>
      <source>This is still running: {task}. Stop it?</source>
      <translation>任务尚未完成：{task}。是否停止？</translation>
    </message>
    <message>
      <source>This is your first map</source>
      <translation>这是您的第一幅分类图</translation>
    </message>
    <message>
      <source>This is {name}, which was made elsewhere. Labels do not change it.</source>
      <translation>这是外部分类图 {name}，标注不会改变它。</translation>
    </message>
    <message>
      <source>This link leads outside the manual, to {address}</source>
      <translation>此链接指向手册之外：{address}</translation>
    </message>
    <message>
      <source>This map differs from the one that the sample was drawn from ({name}). The estimates are for this map, through the strata of that one and over its area (Stehman 2014). If the sample's answers guided the changes, they flatter it.</source>
      <translation>此地图与抽样所用的地图（{name}）不同。估计值针对此地图，但依据的是原地图的分层和范围（Stehman 2014）。若曾参照样本的答案修改地图，估计值会偏高。</translation>
    </message>
    <message>
      <source>This needs a map that the model has made of an image.</source>
      <translation>此功能需要由模型对影像生成的分类图。</translation>
    </message>
    <message>
      <source>This needs the pretrained weights of {name}, which are not in {folder}. Run “quadrat weights” once to get them.</source>
      <translation>此操作需要 {name} 的预训练权重，但 {folder} 中没有。请运行一次“quadrat weights”获取。</translation>
    </message>
    <message>
      <source>This parcel has no pixel of its own on the image.</source>
      <translation>该地块在影像上没有属于自己的像元。</translation>
    </message>
    <message>
      <source>This patch runs on too far to follow. Draw a polygon around the part to change.</source>
      <translation>此图斑延伸过远，无法追踪。请用多边形圈出要修改的部分。</translation>
    </message>
    <message>
      <source>This pixel has no data, is masked or is outside the area, so it takes no label.</source>
      <translation>此像元无数据、已被掩膜或在研究区之外，因此无法标注。</translation>
    </message>
    <message>
      <source>This project's</source>
      <translation>本项目的模型</translation>
    </message>
    <message>
      <source>This project's labels</source>
      <translation>本项目的标注</translation>
    </message>
    <message>
      <source>This project's reference labels</source>
      <translation>本项目的参考标注</translation>
    </message>
    <message>
      <source>This says where to look first. Only a spot check says how good a map is.</source>
      <translation>它只说明应先看哪里。只有抽查才能说明地图的好坏。</translation>
    </message>
    <message>
      <source>This split leaves no pixel to ask about, or none to test on. Give more truth, a test set that does not cover it, or another split.</source>
      <translation>这种划分没有留下可提问或可测试的像元。请提供更多真值、不完全覆盖真值的测试集，或改用其他划分方式。</translation>
    </message>
    <message>
      <source>This takes one image, and not a collection. To map many images with a saved model, use a batch.</source>
      <translation>此处只接受一幅影像，不接受影像集。要用已保存的模型对多幅影像分类，请使用批量分类。</translation>
    </message>
    <message>
      <source>This tool needs a pretrained network. To get it, run “quadrat weights” in a terminal.</source>
      <translation>此工具需要一个预训练网络。请在终端中运行“quadrat weights”获取。</translation>
    </message>
    <message>
      <source>Three bands</source>
      <translation>三波段合成</translation>
    </message>
    <message>
      <source>Three-way decisions</source>
      <translation>三支决策</translation>
    </message>
    <message>
      <source>Threshold</source>
      <translation>阈值</translation>
    </message>
    <message>
      <source>Tick the strategies to compare.</source>
      <translation>请勾选要比较的策略。</translation>
    </message>
    <message>
      <source>Tiles of one mosaic</source>
      <translation>同一镶嵌影像的各分幅</translation>
    </message>
    <message>
      <source>Tiles, flights or sites with the same bands share one legend and one model. Where are they?</source>
      <translation>波段相同的图幅、航次或样区共用一个图例和一个模型。它们在哪里？</translation>
    </message>
    <message>
      <source>Tip {number} of {total}</source>
      <translation>提示 {number}/{total}</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>To</source>
      <translation>现类别</translation>
    </message>
    <message>
      <source>To give a pixel a class, go to Label.</source>
      <translation>要为像元指定类别，请转到“标注”。</translation>
    </message>
    <message>
      <source>To stay quick, training uses {used:,} of the {offered:,} labelled pixels.</source>
      <translation>为保持快速，训练使用 {offered:,} 个已标注像元中的 {used:,} 个。</translation>
    </message>
    <message>
      <source>To stay quick, {checked:,} of the {total:,} reference pixels are checked here. The exported report checks them all.</source>
      <translation>为保持速度，此处只检查 {total:,} 个参考像元中的 {checked:,} 个。导出的报告会检查全部像元。</translation>
    </message>
    <message>
      <source>To sum classes, write one name, such as “sealed”, beside each of them.</source>
      <translation>要合计几个类别，请在每个类别旁填写同一名称，如“不透水面”。</translation>
    </message>
    <message>
      <source>Told by their footprints and dates</source>
      <translation>按范围和日期自动判断</translation>
    </message>
    <message>
      <source>Tolerance</source>
      <translation>容差</translation>
    </message>
    <message>
      <source>Tolerance of the magic wand</source>
      <translation>魔棒容差</translation>
    </message>
    <message>
      <source>Too small</source>
      <translation>过小</translation>
    </message>
    <message>
      <source>Tool</source>
      <translation>工具</translation>
    </message>
    <message>
      <source>Total</source>
      <translation>合计</translation>
    </message>
    <message>
      <source>Town and forest seen by Landsat 7: 6 bands, 7 classes</source>
      <translation>Landsat 7 城镇与森林影像：6 个波段，7 个类别</translation>
    </message>
    <message>
      <source>Train on all of it</source>
      <translation>用全部标注训练</translation>
    </message>
    <message>
      <source>Trained on</source>
      <translation>训练标注数</translation>
    </message>
    <message>
      <source>Training</source>
      <translation>正在训练</translation>
    </message>
    <message>
      <source>Training labels</source>
      <translation>训练标注数</translation>
    </message>
    <message>
      <source>Training pixels left out of the reference: {count:,}.</source>
      <translation>已从参考数据中排除 {count:,} 个训练像元。</translation>
    </message>
    <message>
      <source>Transitions</source>
      <translation>类别转移</translation>
    </message>
    <message>
      <source>Transparency</source>
      <translation>透明度</translation>
    </message>
    <message>
      <source>Tries out answers for a few random pixels, and asks those that would help most.</source>
      <translation>对少量随机像元试算各种回答，询问其中最有帮助的。</translation>
    </message>
    <message>
      <source>Tries out answers for the most doubtful pixels, and asks those that would help most.</source>
      <translation>对最不确定的像元试算各种回答，询问其中最有帮助的。</translation>
    </message>
    <message>
      <source>True colour</source>
      <translation>真彩色</translation>
    </message>
    <message>
      <source>Truth</source>
      <translation>真值</translation>
    </message>
    <message>
      <source>Turn the wheel to zoom, drag to move, and double-click to see all of it.</source>
      <translation>滚动滚轮缩放，拖动平移，双击显示全部。</translation>
    </message>
    <message>
      <source>Two crops?</source>
      <translation>两种作物？</translation>
    </message>
    <message>
      <source>Two outputs would both be written to {path}. Rename one of them.</source>
      <translation>有两项输出都将写入 {path}。请重命名其中一项。</translation>
    </message>
    <message>
      <source>Type part of the name</source>
      <translation>输入名称的一部分</translation>
    </message>
    <message>
      <source>Type two numbers, such as 35.78, -78.64. South and west are negative.</source>
      <translation>请输入两个数，例如 35.78, -78.64。南纬和西经为负数。</translation>
    </message>
    <message>
      <source>Unclassified</source>
      <translation>未分类</translation>
    </message>
    <message>
      <source>Unclassified: {amount}</source>
      <translation>未分类：{amount}</translation>
    </message>
    <message>
      <source>Undecided</source>
      <translation>未定</translation>
    </message>
    <message>
      <source>Under each is its 95% interval.</source>
      <translation>每个百分比下方是其 95% 置信区间。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undone: {step}</source>
      <translation>已撤销：{step}</translation>
    </message>
    <message>
      <source>Unfamiliar</source>
      <translation>陌生</translation>
    </message>
    <message>
      <source>Units</source>
      <translation>单位</translation>
    </message>
    <message>
      <source>Units matter for indices, and when a model or labelled spectra meet another image. What you give here overrules the file.</source>
      <translation>计算指数时，以及将模型或已标注光谱用于另一幅影像时，单位很重要。此处填写的值优先于文件中的声明。</translation>
    </message>
    <message>
      <source>Unpack it here</source>
      <translation>在此解包</translation>
    </message>
    <message>
      <source>Unpacking</source>
      <translation>正在解包</translation>
    </message>
    <message>
      <source>Unsure</source>
      <translation>不确定</translation>
    </message>
    <message>
      <source>Unsure: this is my best guess (.)</source>
      <translation>不确定：这是最可能的判断 (.)</translation>
    </message>
    <message>
      <source>Up</source>
      <translation>纵轴</translation>
    </message>
    <message>
      <source>Up to date</source>
      <translation>已是最新</translation>
    </message>
    <message>
      <source>Use</source>
      <translation>使用</translation>
    </message>
    <message>
      <source>Use as</source>
      <translation>用途</translation>
    </message>
    <message>
      <source>Use as a mask</source>
      <translation>用作掩膜</translation>
    </message>
    <message>
      <source>Use as the area of interest</source>
      <translation>用作研究区</translation>
    </message>
    <message>
      <source>Use it as the test set</source>
      <translation>用作测试集</translation>
    </message>
    <message>
      <source>Use the open scene</source>
      <translation>使用当前影像</translation>
    </message>
    <message>
      <source>Use the positions although the spectra differ</source>
      <translation>即使光谱不符也使用这些位置</translation>
    </message>
    <message>
      <source>Use these features and no others</source>
      <translation>只使用以下特征</translation>
    </message>
    <message>
      <source>Used</source>
      <translation>已使用</translation>
    </message>
    <message>
      <source>Used as a mask</source>
      <translation>已用作掩膜</translation>
    </message>
    <message>
      <source>Used; costs {share:.0%} of the area</source>
      <translation>已使用；损失 {share:.0%} 的面积</translation>
    </message>
    <message>
      <source>User's</source>
      <translation>用户精度</translation>
    </message>
    <message>
      <source>User's accuracy</source>
      <translation>用户精度</translation>
    </message>
    <message>
      <source>User's accuracy: how much of what the map calls a class is that class. Producer's accuracy: how much of the class the map found. IoU: of the ground that the map or the reference gives the class, the share on which both do. F1: the harmonic mean of the two accuracies. The counts are the pixels compared.</source>
      <translation>用户精度：地图标为某类的部分中确为该类的比例。生产者精度：某类中被地图找出的比例。交并比：地图或参考数据标为某类的地面中，两者都标为该类的比例。F1：两种精度的调和平均。计数为参与比较的像元数。</translation>
    </message>
    <message>
      <source>User's accuracy: how much of what the map calls a class is that class. Producer's accuracy: how much of the class the map found. These, IoU and F1 go by area. The counts are the parcels compared.</source>
      <translation>用户精度：分类图中判为某类的部分有多少确为该类。生产者精度：该类有多少被分类图找到。这两项以及 IoU 和 F1 均按面积计。计数为比较的地块数。</translation>
    </message>
    <message>
      <source>Validate</source>
      <translation>验证</translation>
    </message>
    <message>
      <source>Validate it…</source>
      <translation>验证此图…</translation>
    </message>
    <message>
      <source>Validate the map</source>
      <translation>验证分类图</translation>
    </message>
    <message>
      <source>Validation</source>
      <translation>验证</translation>
    </message>
    <message>
      <source>Validation answers name this class, and the estimates would be wrong without them. Merge it into another class, or erase its training labels.</source>
      <translation>验证判读结果中含有此类别，缺少它们会使估计出错。请将其合并到其他类别，或擦除其训练标注。</translation>
    </message>
    <message>
      <source>Validation is complete</source>
      <translation>验证已完成</translation>
    </message>
    <message>
      <source>Validation {number} of {total}</source>
      <translation>验证 {number} / {total}</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Value × {scale:.6g}</source>
      <translation>像元值 × {scale:.6g}</translation>
    </message>
    <message>
      <source>Wand</source>
      <translation>魔棒</translation>
    </message>
    <message>
      <source>Was</source>
      <translation>原为</translation>
    </message>
    <message>
      <source>Wavelength (nm)</source>
      <translation>波长（nm）</translation>
    </message>
    <message>
      <source>Wavelengths</source>
      <translation>波长</translation>
    </message>
    <message>
      <source>Weighted F1</source>
      <translation>加权 F1</translation>
    </message>
    <message>
      <source>What is the marked pixel? {number} of {count}</source>
      <translation>标出的像元是什么？第 {number} 个，共 {count} 个</translation>
    </message>
    <message>
      <source>What is the outlined parcel?</source>
      <translation>勾出的地块是什么？</translation>
    </message>
    <message>
      <source>What is the outlined parcel? It may hold two crops.</source>
      <translation>勾出的地块是什么？其中可能有两种作物。</translation>
    </message>
    <message>
      <source>What is the outlined pixel?</source>
      <translation>框出的像元是什么？</translation>
    </message>
    <message>
      <source>What is the outlined pixel? Press N and name its class.</source>
      <translation>框出的像元是什么？请按 N 输入类别名称。</translation>
    </message>
    <message>
      <source>What is this parcel? The map is hidden, so that it cannot sway you.</source>
      <translation>这个地块是什么？分类图已隐藏，以免影响您的判断。</translation>
    </message>
    <message>
      <source>What is this pixel? The map is hidden, so that it cannot sway you.</source>
      <translation>这个像元是什么？分类图已隐藏，以免影响您的判断。</translation>
    </message>
    <message>
      <source>What matters</source>
      <translation>关键因素</translation>
    </message>
    <message>
      <source>What the file declares is always left out. Give a fill value that Quadrat has missed, or none if it takes real ground for fill.</source>
      <translation>文件声明的无数据值总会被排除。可填写 Quadrat 漏掉的填充值；若它把真实地面当成了填充，请填“无”。</translation>
    </message>
    <message>
      <source>What the map shows. A count of pixels carries the map's errors with it.</source>
      <translation>以下为分类图上的统计。直接统计像元会带入分类图的误差。</translation>
    </message>
    <message>
      <source>What the model sees</source>
      <translation>模型使用的特征</translation>
    </message>
    <message>
      <source>What the others cannot make up for</source>
      <translation>其他项无法替代的信息</translation>
    </message>
    <message>
      <source>What the report can claim</source>
      <translation>报告可声明的精度</translation>
    </message>
    <message>
      <source>What to plot</source>
      <translation>绘制内容</translation>
    </message>
    <message>
      <source>Whatever had no label in the area is now “Something else”.</source>
      <translation>区域内原本没有标注的部分现在都是“其他”。</translation>
    </message>
    <message>
      <source>Whatever has no label in the labelled area is “{name}”: {share:.0%} of it.</source>
      <translation>完整标注区域内没有标注的部分均为“{name}”，占 {share:.0%}。</translation>
    </message>
    <message>
      <source>When the map has settled, design the sample.</source>
      <translation>分类图稳定后，即可设计样本。</translation>
    </message>
    <message>
      <source>Where is it to be unpacked?</source>
      <translation>解包到哪里？</translation>
    </message>
    <message>
      <source>Where is {name}?</source>
      <translation>{name} 在哪里？</translation>
    </message>
    <message>
      <source>Where one of the two dates is clouded the other stands in, so no change can be seen there. To leave those pixels out, turn gap filling off (--no-gap-fill).</source>
      <translation>两个日期中有一个被云遮挡之处由另一个代替，因此那里看不出变化。若要排除这些像元，请关闭缺失填补（--no-gap-fill）。</translation>
    </message>
    <message>
      <source>Where there is truth</source>
      <translation>有真值处</translation>
    </message>
    <message>
      <source>Which overlay is to be removed? Its file stays.</source>
      <translation>要移除哪个叠加层？其文件会保留。</translation>
    </message>
    <message>
      <source>Which parcels</source>
      <translation>哪些地块</translation>
    </message>
    <message>
      <source>Whole parcels are compared. Unless a figure says “by count”, parcels weigh as their area does. The intervals hold for other parcels only if these are typical of them, which a learner's questions are not.</source>
      <translation>比较的是完整地块。除注明“按数量”的指标外，地块均按面积加权。只有这些地块具有代表性时，置信区间才适用于其他地块，而主动学习所问的地块并不具有代表性。</translation>
    </message>
    <message>
      <source>Whole parcels were drawn at random within strata of class and size. Unless a figure says “by count”, parcels weigh as their area does.</source>
      <translation>在按类别和大小划分的各层内随机抽取了完整地块。除注明“按数量”的指标外，地块均按面积加权。</translation>
    </message>
    <message>
      <source>Why</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Wins</source>
      <translation>胜</translation>
    </message>
    <message>
      <source>Wins and losses</source>
      <translation>胜负对比</translation>
    </message>
    <message>
      <source>With a colleague</source>
      <translation>与同事协作</translation>
    </message>
    <message>
      <source>With no class</source>
      <translation>没有类别</translation>
    </message>
    <message>
      <source>With parcels, each question is about a whole parcel, and the result is your own layer with a class for each. Your labels are kept, and count for the parcels that they lie in.</source>
      <translation>使用地块后，每个问题针对一个完整地块，结果是您自己的图层，每个地块带一个类别。已有标注会保留，并计入其所在的地块。</translation>
    </message>
    <message>
      <source>With the imagery</source>
      <translation>包含影像</translation>
    </message>
    <message>
      <source>With {size:,} parcels, expect the accuracy by count to within ± {margin:.1%}. The sample can be enlarged later.</source>
      <translation>抽取 {size:,} 个地块时，按数量计的精度误差预计在 ± {margin:.1%} 以内。样本以后还可以扩大。</translation>
    </message>
    <message>
      <source>With {size:,} pixels, expect overall accuracy to within ± {margin:.1%}. The sample can be enlarged later.</source>
      <translation>抽取 {size:,} 个像元时，总体精度的误差预计在 ± {margin:.1%} 以内。之后仍可扩大样本。</translation>
    </message>
    <message>
      <source>Without a class, as shares of the whole image: {causes}.</source>
      <translation>无类别区域占整幅影像的比例：{causes}。</translation>
    </message>
    <message>
      <source>Without it</source>
      <translation>不包含</translation>
    </message>
    <message>
      <source>Working out which bands and features matter…</source>
      <translation>正在分析哪些波段和特征重要…</translation>
    </message>
    <message>
      <source>Worth knowing</source>
      <translation>须知</translation>
    </message>
    <message>
      <source>Writing {path} would damage the input {source}. Choose another name.</source>
      <translation>写入 {path} 会损坏输入文件 {source}。请换一个名称。</translation>
    </message>
    <message>
      <source>Wrote {path} and {table}.</source>
      <translation>已写入 {path} 和 {table}。</translation>
    </message>
    <message>
      <source>You can also drop files and folders on this window.</source>
      <translation>也可以把文件或文件夹拖到此窗口中。</translation>
    </message>
    <message>
      <source>You get the accuracy and each class's area, with 95% intervals.</source>
      <translation>得到精度和各类别面积，以及 95% 置信区间。</translation>
    </message>
    <message>
      <source>You name the class of random pixels without seeing the map. Twenty answers catch a bad map, but cannot tell a good one from a fair one.</source>
      <translation>你将在看不到地图的情况下判断随机像元的类别。二十个回答能发现差的地图，但分不出好与尚可。</translation>
    </message>
    <message>
      <source>You name them with the map hidden, or send them to the field.</source>
      <translation>在隐藏分类图的情况下判读这些像元，或送去实地核查。</translation>
    </message>
    <message>
      <source>You will find the classes</source>
      <translation>类别的获取方式</translation>
    </message>
    <message>
      <source>You will judge a sample of pixels by eye, which takes the images of both dates.</source>
      <translation>您将目视判读一组样本像元，这需要两个日期的影像。</translation>
    </message>
    <message>
      <source>You worked on this image at {time:%Y-%m-%d %H:%M}. That work is kept whichever you choose.</source>
      <translation>您曾于 {time:%Y-%m-%d %H:%M} 处理过这幅影像。无论如何选择，之前的工作都会保留。</translation>
    </message>
    <message>
      <source>Your answer: {name}</source>
      <translation>您的判读：{name}</translation>
    </message>
    <message>
      <source>Your classes and labels go on in a new project, but for labels that disagree within one new pixel. This one stays as it is, with its edits and its validation.</source>
      <translation>类别和标注将转入一个新项目，但落在同一新像元内且类别不一致的标注除外。当前项目连同其编辑和验证保持不变。</translation>
    </message>
    <message>
      <source>Your name</source>
      <translation>你的名字</translation>
    </message>
    <message>
      <source>Your name on labels…</source>
      <translation>标注上的署名…</translation>
    </message>
    <message>
      <source>Yours</source>
      <translation>你的</translation>
    </message>
    <message>
      <source>ZIP archive (*.zip)</source>
      <translation>ZIP 压缩包 (*.zip)</translation>
    </message>
    <message>
      <source>Zone</source>
      <translation>分区</translation>
    </message>
    <message>
      <source>Zones</source>
      <translation>分区</translation>
    </message>
    <message>
      <source>Zones in which the map gives no class at all: {count:,}.</source>
      <translation>完全没有类别的分区：{count:,} 个。</translation>
    </message>
    <message>
      <source>Zones of which a part is off the map or has no class: {count:,}.</source>
      <translation>部分超出分类图或没有类别的分区：{count:,} 个。</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom in to see the clean-up</source>
      <translation>放大后可查看分类后处理的效果</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>Zoom to 1:1</source>
      <translation>缩放至 1:1</translation>
    </message>
    <message>
      <source>a change to the classes</source>
      <translation>更改类别</translation>
    </message>
    <message>
      <source>a correction</source>
      <translation>一次更正</translation>
    </message>
    <message>
      <source>a drawn region</source>
      <translation>绘制区域</translation>
    </message>
    <message>
      <source>a merge</source>
      <translation>一次合并</translation>
    </message>
    <message>
      <source>a settled disagreement</source>
      <translation>一处分歧的裁定</translation>
    </message>
    <message>
      <source>about {amount:,g} higher in every band</source>
      <translation>在每个波段都约高 {amount:,g}</translation>
    </message>
    <message>
      <source>about {amount:,g} lower in every band</source>
      <translation>在每个波段都约低 {amount:,g}</translation>
    </message>
    <message>
      <source>about {factor:g} times as high in every band</source>
      <translation>在每个波段都约为 {factor:g} 倍</translation>
    </message>
    <message>
      <source>agreement</source>
      <translation>一致性</translation>
    </message>
    <message>
      <source>almost perfect</source>
      <translation>几乎完全一致</translation>
    </message>
    <message>
      <source>an answer</source>
      <translation>回答</translation>
    </message>
    <message>
      <source>an edit of the map</source>
      <translation>一次分类图编辑</translation>
    </message>
    <message>
      <source>an import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>answered</source>
      <translation>已判读</translation>
    </message>
    <message>
      <source>by area and expected error</source>
      <translation>按面积和预期误差分配</translation>
    </message>
    <message>
      <source>can't tell</source>
      <translation>无法判断</translation>
    </message>
    <message>
      <source>changed</source>
      <translation>上轮变化</translation>
    </message>
    <message>
      <source>cross-validated</source>
      <translation>交叉验证</translation>
    </message>
    <message>
      <source>custom coordinate system</source>
      <translation>自定义坐标系</translation>
    </message>
    <message>
      <source>dB</source>
      <translation>dB</translation>
    </message>
    <message>
      <source>each pixel's own band values</source>
      <translation>每个像元自身的波段值</translation>
    </message>
    <message>
      <source>each pixel's own spectrum without its noise</source>
      <translation>每个像元去噪后的光谱</translation>
    </message>
    <message>
      <source>edit</source>
      <translation>次编辑</translation>
    </message>
    <message>
      <source>edits</source>
      <translation>次编辑</translation>
    </message>
    <message>
      <source>equally among the classes</source>
      <translation>在各类别间等量分配</translation>
    </message>
    <message>
      <source>fair</source>
      <translation>一般一致</translation>
    </message>
    <message>
      <source>fine patterns that a pretrained network sees</source>
      <translation>预训练网络看到的细微图案</translation>
    </message>
    <message>
      <source>in proportion to area</source>
      <translation>按面积比例分配</translation>
    </message>
    <message>
      <source>in proportion to area, with a minimum for each class</source>
      <translation>按面积比例分配，且每类不低于最小样本量</translation>
    </message>
    <message>
      <source>it does not read back as it was written</source>
      <translation>读回的内容与写入的不一致</translation>
    </message>
    <message>
      <source>its coordinates are not pairs of numbers</source>
      <translation>其坐标不是成对的数字</translation>
    </message>
    <message>
      <source>its surroundings up to the nearest edges</source>
      <translation>其周围直至最近边缘的地面</translation>
    </message>
    <message>
      <source>label</source>
      <translation>个标注</translation>
    </message>
    <message>
      <source>labels</source>
      <translation>个标注</translation>
    </message>
    <message>
      <source>left out as {names}</source>
      <translation>作为“{names}”排除</translation>
    </message>
    <message>
      <source>masked, as cloud is</source>
      <translation>被掩膜（如云）</translation>
    </message>
    <message>
      <source>moderate</source>
      <translation>中度一致</translation>
    </message>
    <message>
      <source>m²</source>
      <translation>平方米</translation>
    </message>
    <message>
      <source>nm</source>
      <translation>nm</translation>
    </message>
    <message>
      <source>no data in the image</source>
      <translation>影像无数据</translation>
    </message>
    <message>
      <source>nodata in the map's file</source>
      <translation>分类图文件中的无数据值</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无</translation>
    </message>
    <message>
      <source>not defined</source>
      <translation>无法计算</translation>
    </message>
    <message>
      <source>objects</source>
      <translation>个对象</translation>
    </message>
    <message>
      <source>objects that a pretrained network sees</source>
      <translation>预训练网络看到的地物</translation>
    </message>
    <message>
      <source>outlines that a pretrained network sees</source>
      <translation>预训练网络识别的轮廓</translation>
    </message>
    <message>
      <source>outside the area of interest</source>
      <translation>位于感兴趣区之外</translation>
    </message>
    <message>
      <source>parts of objects that a pretrained network sees</source>
      <translation>预训练网络识别的地物局部</translation>
    </message>
    <message>
      <source>pixels</source>
      <translation>像元</translation>
    </message>
    <message>
      <source>poor</source>
      <translation>一致性极差</translation>
    </message>
    <message>
      <source>radiance (Level 1)</source>
      <translation>辐亮度（1 级）</translation>
    </message>
    <message>
      <source>slight</source>
      <translation>轻微一致</translation>
    </message>
    <message>
      <source>substantial</source>
      <translation>高度一致</translation>
    </message>
    <message>
      <source>surface reflectance (Level 2)</source>
      <translation>地表反射率（2 级）</translation>
    </message>
    <message>
      <source>the array</source>
      <translation>该数组</translation>
    </message>
    <message>
      <source>the collection</source>
      <translation>影像集</translation>
    </message>
    <message>
      <source>the texture of the ground</source>
      <translation>地表的纹理</translation>
    </message>
    <message>
      <source>top-of-atmosphere reflectance (Level 1)</source>
      <translation>大气顶层反射率（1 级）</translation>
    </message>
    <message>
      <source>unclassified, with a confidence under {percent}%</source>
      <translation>置信度低于 {percent}% 而未分类</translation>
    </message>
    <message>
      <source>undated</source>
      <translation>无日期</translation>
    </message>
    <message>
      <source>unsure</source>
      <translation>不确定</translation>
    </message>
    <message>
      <source>{address} could not be fetched: {cause}. Check the connection, or download it elsewhere and give its folder to “quadrat weights --from”.</source>
      <translation>无法获取 {address}：{cause}。请检查网络连接，或在别处下载后用“quadrat weights --from”指定其文件夹。</translation>
    </message>
    <message>
      <source>{address} did not send the expected weights, so they were not kept. Try again.</source>
      <translation>{address} 返回的不是预期的权重，因此未保存。请重试。</translation>
    </message>
    <message>
      <source>{area} ha</source>
      <translation>{area} 公顷</translation>
    </message>
    <message>
      <source>{area} km²</source>
      <translation>{area} 平方千米</translation>
    </message>
    <message>
      <source>{area} m²</source>
      <translation>{area} 平方米</translation>
    </message>
    <message>
      <source>{area} px</source>
      <translation>{area} 像元</translation>
    </message>
    <message>
      <source>{before} and {after} differ in size, and without georeferencing they cannot be laid on each other. Choose two maps of one grid.</source>
      <translation>{before} 与 {after} 大小不同，且没有地理参考，无法叠合。请选择同一网格的两幅分类图。</translation>
    </message>
    <message>
      <source>{before} and {after} have no mapped ground in common. Choose two maps of one place.</source>
      <translation>{before} 与 {after} 没有共同的已分类地面。请选择同一地点的两幅分类图。</translation>
    </message>
    <message>
      <source>{cause} ({share})</source>
      <translation>{cause}（{share}）</translation>
    </message>
    <message>
      <source>{cause} Or are they separate images, to map with one model?</source>
      <translation>{cause} 或者它们是各自独立的影像，要用同一个模型分类？</translation>
    </message>
    <message>
      <source>{cause} The labels are safe, and can be exported without it.</source>
      <translation>{cause} 标注完好无损，没有它也可以导出。</translation>
    </message>
    <message>
      <source>{count:,.0f} pixels to map: {share:.0%} of the work.</source>
      <translation>需制图 {count:,.0f} 个像元，工作量为原来的 {share:.0%}。</translation>
    </message>
    <message>
      <source>{count:,} images, {pixels:,} pixels in all</source>
      <translation>{count:,} 幅影像，共 {pixels:,} 个像元</translation>
    </message>
    <message>
      <source>{count:,} parcels in {classes} classes ({names}). Each is predicted without its own declaration, and those that differ are put to you, the surest first.</source>
      <translation>{count:,} 个地块，{classes} 个类别（{names}）。每个地块在不使用自身申报的情况下预测，不符者将交您核查，最确定的在前。</translation>
    </message>
    <message>
      <source>{count:,} parcels. To check what was declared for them, choose its field.</source>
      <translation>{count:,} 个地块。若要核查其申报内容，请选择相应字段。</translation>
    </message>
    <message>
      <source>{count:,} tiles are joined in one mosaic.</source>
      <translation>{count:,} 个分幅已拼为一幅镶嵌影像。</translation>
    </message>
    <message>
      <source>{count:,}, from {name}</source>
      <translation>{count:,}，来自 {name}</translation>
    </message>
    <message>
      <source>{count} a round</source>
      <translation>每轮 {count} 个</translation>
    </message>
    <message>
      <source>{count} close-ups selected</source>
      <translation>已选中 {count} 个局部放大图</translation>
    </message>
    <message>
      <source>{count} dates from {first} to {last}.</source>
      <translation>共 {count} 个日期，从 {first} 到 {last}。</translation>
    </message>
    <message>
      <source>{count}, from {first} to {last}</source>
      <translation>{count} 个，从 {first} 到 {last}</translation>
    </message>
    <message>
      <source>{co}, {cross}, {co}/{cross}</source>
      <translation>{co}、{cross}、{co}/{cross}</translation>
    </message>
    <message>
      <source>{date} ({share:.0%} clear)</source>
      <translation>{date}（{share:.0%} 无云）</translation>
    </message>
    <message>
      <source>{family} ({share:.0%})</source>
      <translation>{family}（{share:.0%}）</translation>
    </message>
    <message>
      <source>{figure}, by area</source>
      <translation>{figure}（按面积）</translation>
    </message>
    <message>
      <source>{figure}, by count</source>
      <translation>{figure}（按数量）</translation>
    </message>
    <message>
      <source>{file} is no longer there, and the project {path} needs it. Show where it went. The labels are safe, and can be exported without it.</source>
      <translation>项目 {path} 所需的 {file} 已不在原位置。请指出它现在的位置。标注不受影响，没有该影像也可以导出。</translation>
    </message>
    <message>
      <source>{file} is no longer there, and was not packed.</source>
      <translation>{file} 已不在原处，未被打包。</translation>
    </message>
    <message>
      <source>{file} is no longer there, so it cannot be packed. Open the project, and show where it went.</source>
      <translation>{file} 已不在原处，无法打包。请打开项目并指出它的新位置。</translation>
    </message>
    <message>
      <source>{file} is not the image that the project {path} was made on: its pixels differ. Show where that image is. The labels are safe, and can be exported without it.</source>
      <translation>{file} 不是创建项目 {path} 时所用的影像：像元不一致。请指出原影像的位置。标注不受影响，没有该影像也可以导出。</translation>
    </message>
    <message>
      <source>{file} names its sources by their full paths. Build it again there.</source>
      <translation>{file} 用完整路径指明其源文件。请在对方电脑上重新生成它。</translation>
    </message>
    <message>
      <source>{first} to {last}</source>
      <translation>{first} 至 {last}</translation>
    </message>
    <message>
      <source>{first}, {second}</source>
      <translation>{first}、{second}</translation>
    </message>
    <message>
      <source>{folder} already holds a comparison's files. Replace them?</source>
      <translation>{folder} 中已有比较结果文件。是否替换？</translation>
    </message>
    <message>
      <source>{folder} already holds {names}. Replace them?</source>
      <translation>{folder} 中已有 {names}。是否替换？</translation>
    </message>
    <message>
      <source>{folder} holds no sound copy of the weights of {name}. Put {address} there.</source>
      <translation>{folder} 中没有 {name} 的完好权重文件。请将 {address} 放入其中。</translation>
    </message>
    <message>
      <source>{folder} holds the scenes, and the maps take their names. Choose another folder for them.</source>
      <translation>{folder} 中存放着影像，而分类图与影像同名。请为分类图另选文件夹。</translation>
    </message>
    <message>
      <source>{image}, row {row}, column {column}</source>
      <translation>{image}，第 {row} 行，第 {column} 列</translation>
    </message>
    <message>
      <source>{job}: {minutes:.0f} min left</source>
      <translation>{job}：还剩 {minutes:.0f} 分钟</translation>
    </message>
    <message>
      <source>{job}: {seconds:.0f} s left</source>
      <translation>{job}：还剩 {seconds:.0f} 秒</translation>
    </message>
    <message>
      <source>{kind}, on {count:,} pixels.</source>
      <translation>{kind}，基于 {count:,} 个像元。</translation>
    </message>
    <message>
      <source>{kind}, on {count:,} pixels. The map changed after the sample was seen.</source>
      <translation>{kind}，基于 {count:,} 个像元。看过样本之后地图有改动。</translation>
    </message>
    <message>
      <source>{kind}. No probability sample was used, so the accuracy of the whole map is not known.</source>
      <translation>{kind}。未使用概率样本，因此整幅分类图的精度未知。</translation>
    </message>
    <message>
      <source>{kind}: overall accuracy {overall}, Kappa {kappa} ({grade}), on {count:,} pixels.</source>
      <translation>{kind}：总体精度 {overall}，Kappa {kappa}（{grade}），共 {count:,} 个像元。</translation>
    </message>
    <message>
      <source>{kind}: {by_count} by count and {by_area} by area, on {count:,} parcels.</source>
      <translation>{kind}：按数量计 {by_count}，按面积计 {by_area}，共 {count:,} 个地块。</translation>
    </message>
    <message>
      <source>{kind}: {overall}, on {count:,} pixels.</source>
      <translation>{kind}：{overall}，基于 {count:,} 个像元。</translation>
    </message>
    <message>
      <source>{length:,g} km</source>
      <translation>{length:,g} km</translation>
    </message>
    <message>
      <source>{length:,g} pixels</source>
      <translation>{length:,g} 像元</translation>
    </message>
    <message>
      <source>{length:.3g} m, from the image's {own:.3g} m</source>
      <translation>{length:.3g} 米（影像本身为 {own:.3g} 米）</translation>
    </message>
    <message>
      <source>{length:g} m</source>
      <translation>{length:g} m</translation>
    </message>
    <message>
      <source>{low:,.0f} to {high:,.0f} nm</source>
      <translation>{low:,.0f} 至 {high:,.0f} nm</translation>
    </message>
    <message>
      <source>{map} gives no class to any labelled pixel of {reference}. Check that they cover the same ground.</source>
      <translation>{reference} 中的已标注像元在 {map} 中都没有类别。请确认两者覆盖同一区域。</translation>
    </message>
    <message>
      <source>{map} gives no class to any parcel of {path}. Check that they cover the same ground.</source>
      <translation>{map} 没有为 {path} 的任何地块给出类别。请检查两者是否覆盖同一区域。</translation>
    </message>
    <message>
      <source>{name} (left out)</source>
      <translation>{name}（已排除）</translation>
    </message>
    <message>
      <source>{name} (saved, not yet named)</source>
      <translation>{name}（已保存，尚未命名）</translation>
    </message>
    <message>
      <source>{name} (unsure)</source>
      <translation>{name}（不确定）</translation>
    </message>
    <message>
      <source>{name} ({number} of {count})</source>
      <translation>{name}（第 {number} 幅，共 {count} 幅）</translation>
    </message>
    <message>
      <source>{name} and {count} more</source>
      <translation>{name} 及另外 {count} 个</translation>
    </message>
    <message>
      <source>{name} has no data in {share:.0%} of the scene. Its typical value stands in there.</source>
      <translation>{name} 在影像 {share:.0%} 的范围内没有数据，那里以其典型值代替。</translation>
    </message>
    <message>
      <source>{name} has no data in {share:.0%} of the scene. Leave it out to map that part too.</source>
      <translation>{name} 在影像 {share:.0%} 的范围内没有数据。排除该波段即可对这部分也进行分类。</translation>
    </message>
    <message>
      <source>{name} has no date. Type one, as in 2024-06-30.</source>
      <translation>{name} 没有日期。请输入日期，例如 2024-06-30。</translation>
    </message>
    <message>
      <source>{name} is a packed project. It opens from a new folder of its own.</source>
      <translation>{name} 是打包的项目，将从它自己的新文件夹中打开。</translation>
    </message>
    <message>
      <source>{name} is a swath, and is put on a map grid by nearest neighbour.</source>
      <translation>{name} 是条带数据，已按最近邻法放到地图网格上。</translation>
    </message>
    <message>
      <source>{name} is already labelled. Train on all of it, or hide its labels and run the questions, which you or the file can answer?</source>
      <translation>{name} 已带有标注。要用全部标注训练，还是隐藏标注并开始提问（可由您或该文件回答）？</translation>
    </message>
    <message>
      <source>{name} is named as a cloud mask, but its values ({values}) are of no product that Quadrat knows. Say which of them hide a pixel (--mask-codes {name}=2,3), or give it another role (--role).</source>
      <translation>{name} 的名称表明它是云掩膜，但其数值（{values}）不属于 Quadrat 已知的任何产品。请说明哪些值遮蔽像元（--mask-codes {name}=2,3），或为其指定其他用途（--role）。</translation>
    </message>
    <message>
      <source>{name} is now the map that you edit, validate and export.</source>
      <translation>现在编辑、验证和导出的分类图是 {name}。</translation>
    </message>
    <message>
      <source>{name} is read as the colours of its colour table.</source>
      <translation>{name} 按其颜色表中的颜色读取。</translation>
    </message>
    <message>
      <source>{name} is taken for elevation, and its slope is used too.</source>
      <translation>{name} 被视为高程，其坡度也一并使用。</translation>
    </message>
    <message>
      <source>{name} is turned the way that its EXIF tag says to show it.</source>
      <translation>{name} 已按其 EXIF 标签指定的方向旋转。</translation>
    </message>
    <message>
      <source>{name} is {share:.0%} zeros. Is 0 a class, or the background where there is none?</source>
      <translation>{name} 中有 {share:.0%} 的像元为 0。0 是一个类别，还是没有类别的背景？</translation>
    </message>
    <message>
      <source>{name} needs bands that this image lacks, or whose wavelengths it does not give: {bands}. Choose another index; `quadrat info` lists those that it allows.</source>
      <translation>{name} 需要此影像缺少的（或未给出波长的）波段：{bands}。请另选指数；`quadrat info` 会列出可用的指数。</translation>
    </message>
    <message>
      <source>{name} shows the same ground. What is it for?</source>
      <translation>{name} 显示的是同一片地面。要将它用作什么？</translation>
    </message>
    <message>
      <source>{name} was left out, since it belongs to no image.</source>
      <translation>{name} 不属于任何影像，因此未使用。</translation>
    </message>
    <message>
      <source>{name} was made elsewhere, and covers only the open image. Close that map, then add images.</source>
      <translation>{name} 是在别处制作的，只覆盖当前影像。请先关闭该分类图，再添加影像。</translation>
    </message>
    <message>
      <source>{name} was made elsewhere, so there is no model behind it. Close that map first.</source>
      <translation>{name} 是外部分类图，没有对应的模型。请先关闭该分类图。</translation>
    </message>
    <message>
      <source>{name} was paired with the value {value} of {path}.</source>
      <translation>{name}已与 {path} 中的值 {value} 配对。</translation>
    </message>
    <message>
      <source>{name}, as mapped</source>
      <translation>{name}，图上面积</translation>
    </message>
    <message>
      <source>{name}, estimated</source>
      <translation>{name}，估计面积</translation>
    </message>
    <message>
      <source>{name}, {confidence}% sure</source>
      <translation>{name}，置信度 {confidence}%</translation>
    </message>
    <message>
      <source>{name}: {note}</source>
      <translation>{name}：{note}</translation>
    </message>
    <message>
      <source>{path} already exists. Choose another name, or add --overwrite.</source>
      <translation>{path} 已存在。请换一个名称，或加上 --overwrite。</translation>
    </message>
    <message>
      <source>{path} already exists. Replace it?</source>
      <translation>{path} 已存在。是否替换？</translation>
    </message>
    <message>
      <source>{path} and the image differ in size, and one of them has no georeferencing. Georeference both.</source>
      <translation>{path} 与影像大小不同，且其中之一没有地理参考。请为两者配准。</translation>
    </message>
    <message>
      <source>{path} and {other} have no georeferencing or dates. Say whether they are separate images (--combine collection) or bands of one image (--combine bands).</source>
      <translation>{path} 和 {other} 没有地理参考和日期。请说明它们是各自独立的影像（--combine collection），还是同一影像的波段（--combine bands）。</translation>
    </message>
    <message>
      <source>{path} announces {stated} ROIs but describes {found}. It is cut short or was edited: export the ROIs again.</source>
      <translation>{path} 声明有 {stated} 个 ROI，但只描述了 {found} 个。文件不完整或被修改过，请重新导出 ROI。</translation>
    </message>
    <message>
      <source>{path} belongs to {program}, and only points to the data. Choose the image or the layer itself.</source>
      <translation>{path} 是 {program} 的文件，只是指向数据。请选择影像或图层本身。</translation>
    </message>
    <message>
      <source>{path} cannot be laid on the image, since one of them has no georeferencing. Georeference it in your GIS.</source>
      <translation>无法将 {path} 叠加到影像上，因为其中之一没有地理参考。请在 GIS 软件中进行地理配准。</translation>
    </message>
    <message>
      <source>{path} cannot be locked: its drive does not support file locks, or another program holds it. Work in a folder on a local disk, and copy the result to this drive afterwards.</source>
      <translation>无法锁定 {path}：所在驱动器不支持文件锁，或文件被其他程序占用。请在本地磁盘的文件夹中工作，完成后再将结果复制到该驱动器。</translation>
    </message>
    <message>
      <source>{path} cannot be made, so answers could not be kept: {cause}. Free some disk space, or set QUADRAT_HOME to a folder that you can write to.</source>
      <translation>无法创建 {path}，因此无法保存回答：{cause}。请释放磁盘空间，或将 QUADRAT_HOME 设为可写入的文件夹。</translation>
    </message>
    <message>
      <source>{path} cannot be mapped with pixels of {metres:g} m. Choose a size from its own {own:.4g} m to {coarsest:.4g} m.</source>
      <translation>{path} 无法以 {metres:g} 米的像元制图。请在其本身的 {own:.4g} 米到 {coarsest:.4g} 米之间选择。</translation>
    </message>
    <message>
      <source>{path} cannot be merged into itself. Choose another project.</source>
      <translation>{path} 不能合并到自身。请选择另一个项目。</translation>
    </message>
    <message>
      <source>{path} cannot be read as a table: {cause}. Look for a quotation mark that is never closed.</source>
      <translation>无法将 {path} 读取为表格：{cause}。请检查是否有未闭合的引号。</translation>
    </message>
    <message>
      <source>{path} cannot be read as a workbook: {cause}. Save it again as .xlsx, without a password.</source>
      <translation>无法将 {path} 作为工作簿读取：{cause}。请另存为不带密码的 .xlsx 文件。</translation>
    </message>
    <message>
      <source>{path} cannot be read as an image. It may be damaged, truncated or of another kind: copy it again, or save it as a GeoTIFF. The reader says: {cause}</source>
      <translation>无法将 {path} 读取为影像。文件可能已损坏、不完整或属于其他类型，请重新复制，或另存为 GeoTIFF。读取程序提示：{cause}</translation>
    </message>
    <message>
      <source>{path} cannot be read as labels in the format of {tool}: {cause}. Export it again.</source>
      <translation>无法将 {path} 作为 {tool} 格式的标注读取：{cause}。请重新导出。</translation>
    </message>
    <message>
      <source>{path} cannot be read as numeric arrays. It may be damaged or truncated: copy or save it again. The reader says: {cause}</source>
      <translation>无法将 {path} 读取为数值数组。文件可能已损坏或不完整，请重新复制或保存。读取程序提示：{cause}</translation>
    </message>
    <message>
      <source>{path} cannot be read as points or polygons: {cause} Check that it is complete, with all its side files, or save it again as a GeoPackage.</source>
      <translation>无法将 {path} 读取为点或多边形：{cause} 请检查文件及其附属文件是否完整，或重新保存为 GeoPackage。</translation>
    </message>
    <message>
      <source>{path} cannot be read in the encoding “{encoding}”. Name another, such as cp1251 or gbk.</source>
      <translation>无法用“{encoding}”编码读取 {path}。请指定其他编码，如 gbk 或 cp1251。</translation>
    </message>
    <message>
      <source>{path} cannot be read under this name: on Windows, the netCDF library needs plain English letters. Rename the file and its folders, or move it.</source>
      <translation>无法以此名称读取 {path}：在 Windows 上，netCDF 库要求路径只含英文字符。请重命名文件及其所在文件夹，或将其移至别处。</translation>
    </message>
    <message>
      <source>{path} cannot be read: {cause}. Check its name and permissions.</source>
      <translation>无法读取 {path}：{cause}。请检查文件名和权限。</translation>
    </message>
    <message>
      <source>{path} cannot be unpacked. It may be incomplete or have a password: download it again, or unpack it yourself and open the folder. The reader says: {cause}</source>
      <translation>无法解压 {path}。它可能不完整或有密码：请重新下载，或自行解压后打开文件夹。读取程序提示：{cause}</translation>
    </message>
    <message>
      <source>{path} cannot be written without the package libsvm-official. Install it with pip; outside Windows, that needs a C++ compiler.</source>
      <translation>缺少 libsvm-official 软件包，无法写入 {path}。请用 pip 安装；在 Windows 以外的系统上需要 C++ 编译器。</translation>
    </message>
    <message>
      <source>{path} cannot be written: a LIBSVM file holds only an SVM on each pixel's own bands. Train a support vector machine with spatial context off.</source>
      <translation>无法写入 {path}：LIBSVM 文件只能保存基于像元自身波段的支持向量机。请关闭空间上下文，并训练支持向量机。</translation>
    </message>
    <message>
      <source>{path} cannot be written: the folder {folder} does not exist. Make it, or choose another.</source>
      <translation>无法写入 {path}：文件夹 {folder} 不存在。请创建该文件夹，或另选一个。</translation>
    </message>
    <message>
      <source>{path} cannot be written: {cause}. All earlier work is safe in it. Free some disk space or save the project in a folder that you can write to, then try again.</source>
      <translation>无法写入 {path}：{cause}。此前的工作都已安全保存在其中。请释放磁盘空间，或将项目另存到可写入的文件夹，然后重试。</translation>
    </message>
    <message>
      <source>{path} cannot be written: {cause}. Check that the disk has room, that you may write to the folder, and that no other program has the file open.</source>
      <translation>无法写入 {path}：{cause}。请确认磁盘空间充足、对该文件夹有写入权限，且文件未被其他程序占用。</translation>
    </message>
    <message>
      <source>{path} cannot hold {rows:,} rows of {fields:,} fields. Write a CSV file instead.</source>
      <translation>{path} 容纳不下 {rows:,} 行、{fields:,} 个字段。请改写为 CSV 文件。</translation>
    </message>
    <message>
      <source>{path} cannot label this image: it has no positions on it, and {theirs} columns of values for the image's {ours} bands. Name position columns “x” and “y”, or give one column for each band.</source>
      <translation>{path} 无法用于标注此影像：它没有位置信息，且有 {theirs} 列数值，而影像有 {ours} 个波段。请将位置列命名为“x”和“y”，或为每个波段提供一列。</translation>
    </message>
    <message>
      <source>{path} could be the header of any of {names}. Open the data file itself.</source>
      <translation>{path} 可能是 {names} 中任意一个的头文件。请直接打开数据文件。</translation>
    </message>
    <message>
      <source>{path} could not be mapped ({cause}).</source>
      <translation>无法对 {path} 分类（{cause}）。</translation>
    </message>
    <message>
      <source>{path} covers another place than the other files. Choose the bands of one scene, or all the bands of each tile, or leave it out (--role FILE=unused).</source>
      <translation>{path} 与其他文件覆盖的区域不同。请选择同一景的波段或每个分幅的全部波段，或不使用该文件（--role FILE=unused）。</translation>
    </message>
    <message>
      <source>{path} does not exist. Check its name and folder.</source>
      <translation>{path} 不存在。请检查文件名和文件夹。</translation>
    </message>
    <message>
      <source>{path} does not exist. Check its name and its folder.</source>
      <translation>{path} 不存在。请检查其名称和所在文件夹。</translation>
    </message>
    <message>
      <source>{path} does not hold the strata that this sample was drawn from. The sample's own record of them was used.</source>
      <translation>{path} 不是抽取此样本所用的分层。已改用样本自身记录的分层。</translation>
    </message>
    <message>
      <source>{path} does not lie pixel on pixel with the image to snap to. Give the image that it was made from.</source>
      <translation>{path} 与要贴合的影像没有逐像元对齐。请提供生成它所用的影像。</translation>
    </message>
    <message>
      <source>{path} does not lie pixel on pixel with {map}. Resample the strata to the map's grid.</source>
      <translation>{path} 与 {map} 的像元未对齐。请将分层重采样到分类图的格网。</translation>
    </message>
    <message>
      <source>{path} does not name its columns. Above the first row of numbers, add a line such as “; ID X Y B1 B2”, or export the ROIs from ENVI again.</source>
      <translation>{path} 没有列名。请在第一行数字上方添加一行，如“; ID X Y B1 B2”，或从 ENVI 重新导出 ROI。</translation>
    </message>
    <message>
      <source>{path} does not say how many points “{name}” has. Add its “ROI npts” line, or export it again.</source>
      <translation>{path} 未说明“{name}”有多少个点。请添加其“ROI npts”行，或重新导出。</translation>
    </message>
    <message>
      <source>{path} does not show which field holds the class. Choose the class field (--field) from: {fields}.</source>
      <translation>无法判断 {path} 的哪个字段表示类别。请从以下字段中选择类别字段：{fields}。</translation>
    </message>
    <message>
      <source>{path} gives its image's size as “{stated}”. Correct the “File Dimension” line to columns x rows, within the limit of {limit:,} pixels.</source>
      <translation>{path} 给出的影像大小为“{stated}”。请将“File Dimension”行更正为“列数 x 行数”，且不超过 {limit:,} 个像元。</translation>
    </message>
    <message>
      <source>{path} gives longitude and latitude, but the image has no coordinate system. Georeference the image, or give positions in columns named “row” and “column”.</source>
      <translation>{path} 给出的是经纬度，但影像没有坐标系。请对影像进行地理配准，或在名为“row”和“column”的列中给出位置。</translation>
    </message>
    <message>
      <source>{path} gives no class to any pixel of the image. Check that they cover the same ground.</source>
      <translation>{path} 未给影像的任何像元赋予类别。请检查两者是否覆盖同一区域。</translation>
    </message>
    <message>
      <source>{path} gives no positions, so it cannot be laid on a map. Use labels with coordinates.</source>
      <translation>{path} 没有位置信息，无法叠加到分类图上。请使用带坐标的标注。</translation>
    </message>
    <message>
      <source>{path} gives two values for “{key}”. Remove the wrong one.</source>
      <translation>{path} 为“{key}”给出了两个值。请删除错误的那个。</translation>
    </message>
    <message>
      <source>{path} has a header but no rows. Check that it is the right file.</source>
      <translation>{path} 只有表头，没有数据行。请检查是否选对了文件。</translation>
    </message>
    <message>
      <source>{path} has another coordinate system or rotation than the other files. Choose the bands of one scene, and add this one as an extra layer (--add).</source>
      <translation>{path} 的坐标系或旋转角与其他文件不同。请选择同一景的波段，并将此文件添加为附加图层（--add）。</translation>
    </message>
    <message>
      <source>{path} has as many bands as the dates beside it, but no date. State its date (--date FILE=2024-06-30), or its role (--role FILE=layer, --role FILE=unused).</source>
      <translation>{path} 的波段数与其他日期相同，但没有日期。请指明其日期（--date FILE=2024-06-30）或用途（--role FILE=layer, --role FILE=unused）。</translation>
    </message>
    <message>
      <source>{path} has features that are no polygons, or cannot be placed: {count:,}.</source>
      <translation>{path} 中不是多边形或无法定位的要素：{count:,} 个。</translation>
    </message>
    <message>
      <source>{path} has fewer bands than it had. Open it anew.</source>
      <translation>{path} 的波段比之前少。请重新打开。</translation>
    </message>
    <message>
      <source>{path} has no class in common with {truth}. Give their classes the same names.</source>
      <translation>{path} 与 {truth} 没有共同的类别。请为两者的类别使用相同的名称。</translation>
    </message>
    <message>
      <source>{path} has no class “{name}”. Its classes are: {names}.</source>
      <translation>{path} 没有类别“{name}”。其类别为：{names}。</translation>
    </message>
    <message>
      <source>{path} has no classified pixel. Check that it is the map.</source>
      <translation>{path} 没有已分类的像元。请确认它是分类图。</translation>
    </message>
    <message>
      <source>{path} has no column for these bands of the image: {names}. Add them, or leave those bands out.</source>
      <translation>{path} 缺少影像这些波段的列：{names}。请补上，或不使用这些波段。</translation>
    </message>
    <message>
      <source>{path} has no column of class names. Head that column “name”.</source>
      <translation>{path} 没有类别名称列。请将该列的列名设为“name”。</translation>
    </message>
    <message>
      <source>{path} has no column of values beside its classes. Add the band values or the positions.</source>
      <translation>{path} 除类别外没有数值列。请添加波段值或位置。</translation>
    </message>
    <message>
      <source>{path} has no coordinate system, so its pixels have no size in metres. Georeference it, or leave the pixel size out.</source>
      <translation>{path} 没有坐标系，其像元没有以米计的大小。请先做地理配准，或不要指定像元大小。</translation>
    </message>
    <message>
      <source>{path} has no data where the image lies. Choose a layer that covers it.</source>
      <translation>{path} 在影像所在范围内没有数据。请选择覆盖该范围的图层。</translation>
    </message>
    <message>
      <source>{path} has no field named “{field}”. Choose the class field (--field) from: {fields}.</source>
      <translation>{path} 没有名为“{field}”的字段。请从以下字段中选择类别字段：{fields}。</translation>
    </message>
    <message>
      <source>{path} has no field that holds classes. Add one with a name or a whole number for each class, {limit} classes at most. Its fields are: {fields}.</source>
      <translation>{path} 没有类别字段。请添加一个字段，用名称或整数表示类别，最多 {limit} 类。现有字段：{fields}。</translation>
    </message>
    <message>
      <source>{path} has no field “{name}”. Its fields are: {names}.</source>
      <translation>{path} 没有字段“{name}”。其字段为：{names}。</translation>
    </message>
    <message>
      <source>{path} has no fields, and so no classes. Put its .dbf file in the same folder.</source>
      <translation>{path} 没有字段，因此也没有类别。请将其 .dbf 文件放入同一文件夹。</translation>
    </message>
    <message>
      <source>{path} has no header. Put its .hdr file in the same folder.</source>
      <translation>{path} 缺少头文件。请将其 .hdr 文件放在同一文件夹中。</translation>
    </message>
    <message>
      <source>{path} has no image “{name}”. Its images are: {names}.</source>
      <translation>{path} 中没有影像“{name}”。其影像有：{names}。</translation>
    </message>
    <message>
      <source>{path} has no map yet, which takes labels of two classes. To map one thing alone, label some of it and some of everything else.</source>
      <translation>{path} 还没有分类图，这需要两个类别的标注。若只提取一种地物，请标注一些该地物和一些其他地物。</translation>
    </message>
    <message>
      <source>{path} has no positions on the image, so it cannot answer about it. Simulate on it alone.</source>
      <translation>{path} 在影像上没有位置，无法回答有关该影像的问题。请单独用它进行模拟。</translation>
    </message>
    <message>
      <source>{path} has no positions. Keep its columns “image”, “row” and “column”.</source>
      <translation>{path} 没有位置信息。请保留“image”、“row”和“column”列。</translation>
    </message>
    <message>
      <source>{path} has no positions. Keep its columns “x” and “y”, or “row” and “column”.</source>
      <translation>{path} 没有位置信息。请保留“x”和“y”列，或“row”和“column”列。</translation>
    </message>
    <message>
      <source>{path} has no sheet with a table of two columns or more. Check that it is the right file.</source>
      <translation>{path} 中没有包含两列及以上表格的工作表。请确认文件是否正确。</translation>
    </message>
    <message>
      <source>{path} has no valid pixels to work with: every band is empty, marked as bad or left out. Check the file, or leave out fewer bands.</source>
      <translation>{path} 没有可用的有效像元：所有波段都为空、被标记为坏波段或已被排除。请检查文件，或少排除一些波段。</translation>
    </message>
    <message>
      <source>{path} has no valid pixels. Check its masks and its area of interest.</source>
      <translation>{path} 没有有效像元。请检查其掩膜和研究区。</translation>
    </message>
    <message>
      <source>{path} has no valid pixels: all are nodata in some band, masked, or outside the area. Leave out the bands with gaps, or check the masks and the area.</source>
      <translation>{path} 没有有效像元：所有像元都在某个波段无数据、被掩膜或位于研究区之外。请排除有缺失的波段，或检查掩膜和研究区。</translation>
    </message>
    <message>
      <source>{path} has no valid spectra: its bands are empty, constant or left out. Check that it is the right file.</source>
      <translation>{path} 没有有效光谱：其波段为空、为常数或已被排除。请检查是否选对了文件。</translation>
    </message>
    <message>
      <source>{path} has other bands or another processing level than {other} and the other dates. Make it an extra layer or leave it out (--role FILE=layer, --role FILE=unused), or stack all the files (--combine bands).</source>
      <translation>{path} 的波段或处理级别与 {other} 及其他日期不同。请将其用作附加图层或不使用（--role FILE=layer, --role FILE=unused），或将所有文件按波段堆叠（--combine bands）。</translation>
    </message>
    <message>
      <source>{path} has pixels of {found:.3g} m, too coarse to show what the model learned from pixels of {own:.3g} m. Train a model at this size (--pixel-size), or map it anyway (--anyway).</source>
      <translation>{path} 的像元为 {found:.3g} 米，过于粗糙，无法呈现模型从 {own:.3g} 米像元中学到的内容。请按此像元大小训练模型（--pixel-size），或仍然制图（--anyway）。</translation>
    </message>
    <message>
      <source>{path} has tables on these sheets: {names}. Name one (--layer), or save it as a file of its own.</source>
      <translation>{path} 的以下工作表中都有表格：{names}。请指定一个（--layer），或将其另存为单独的文件。</translation>
    </message>
    <message>
      <source>{path} has the date {found} where the model was trained on {expected}, another time of year. Give dates within {days} days of its season, or train a model on these.</source>
      <translation>{path} 的日期为 {found}，而模型训练用的是 {expected}，季节不同。请提供与其季节相差 {days} 天以内的日期，或用这些日期训练模型。</translation>
    </message>
    <message>
      <source>{path} has the wrong ending for what it will hold. End it in {endings}.</source>
      <translation>{path} 的扩展名与其内容不符。请以 {endings} 结尾。</translation>
    </message>
    <message>
      <source>{path} has too many colours for a mask of classes. Choose the mask and not the photograph, saved as a PNG with one flat colour for each class.</source>
      <translation>{path} 的颜色太多，不是类别掩膜。请选择掩膜而不是照片，并保存为每个类别一种纯色的 PNG。</translation>
    </message>
    <message>
      <source>{path} has {bands:,} bands, and the limit is {limit:,}. Save a subset of its bands.</source>
      <translation>{path} 有 {bands:,} 个波段，而上限为 {limit:,}。请另存其中部分波段。</translation>
    </message>
    <message>
      <source>{path} has {count} bands, and a class map has one. Choose the map, not the image.</source>
      <translation>{path} 有 {count} 个波段，而分类图只有一个。请选择分类图，而不是影像。</translation>
    </message>
    <message>
      <source>{path} has {count} bands, and a label raster has one. Choose a file with one class number in each pixel.</source>
      <translation>{path} 有 {count} 个波段，而标注栅格只有一个。请选择每个像元只有一个类别编号的文件。</translation>
    </message>
    <message>
      <source>{path} has {count} bands, and a mask has one. If it is the image itself, choose its mask band; if not, save that band as a file.</source>
      <translation>{path} 有 {count} 个波段，而掩膜只有一个。如果它就是影像本身，请选择其掩膜波段；否则请将该波段另存为文件。</translation>
    </message>
    <message>
      <source>{path} has {count} bands, but {stated} names or wavelengths are given. Give one for each band.</source>
      <translation>{path} 有 {count} 个波段，但给出了 {stated} 个名称或波长。请为每个波段各给出一个。</translation>
    </message>
    <message>
      <source>{path} has {count} bands, so there is no band {number}. Choose among those that it has.</source>
      <translation>{path} 只有 {count} 个波段，没有波段 {number}。请从已有的波段中选择。</translation>
    </message>
    <message>
      <source>{path} has {found} bands, but the model was trained on an image of {total} bands and uses {used} of them. Give an image with the same bands, or train a model on this one.</source>
      <translation>{path} 有 {found} 个波段，而模型是在 {total} 个波段的影像上训练的，并使用其中 {used} 个。请提供波段相同的影像，或在此影像上训练模型。</translation>
    </message>
    <message>
      <source>{path} has {pixels:,} pixels, and the limit is {limit:,}. Cut it into parts.</source>
      <translation>{path} 有 {pixels:,} 个像元，而上限为 {limit:,}。请将其分块裁剪。</translation>
    </message>
    <message>
      <source>{path} has {rows:,} labelled rows, and this stream needs {fewest:,}. Give a longer table, a smaller buffer or a larger share.</source>
      <translation>{path} 有 {rows:,} 个已标注的行，而此数据流需要 {fewest:,} 行。请提供更长的表格，或减小缓冲区、增大比例。</translation>
    </message>
    <message>
      <source>{path} has {theirs} bands and the image {ours}, so their values could not be compared. Only its positions were used.</source>
      <translation>{path} 有 {theirs} 个波段，而影像有 {ours} 个，无法比较两者的值。只使用了其位置。</translation>
    </message>
    <message>
      <source>{path} has {width} x {height} pixels and the image {image_width} x {image_height}, and without georeferencing in both they cannot be aligned. Choose labels made for it.</source>
      <translation>{path} 为 {width} × {height} 像元，而影像为 {image_width} × {image_height}，两者须都有地理参考才能对齐。请选择为此影像制作的标注。</translation>
    </message>
    <message>
      <source>{path} holds a cube, but does not say which of its axes are rows, columns and bands. Save it as a GeoTIFF or an ENVI image with its provider's tools.</source>
      <translation>{path} 是数据立方体，但未说明哪个维度是行、列和波段。请用数据提供方的工具将其另存为 GeoTIFF 或 ENVI 影像。</translation>
    </message>
    <message>
      <source>{path} holds complex numbers. Save their amplitude as an image.</source>
      <translation>{path} 含有复数。请将其振幅另存为影像。</translation>
    </message>
    <message>
      <source>{path} holds labelled spectra, not an image, so it takes no other bands, mask or area. Open it alone.</source>
      <translation>{path} 是带标注的光谱而不是影像，不能附加其他波段、掩膜或研究区。请单独打开。</translation>
    </message>
    <message>
      <source>{path} holds labels, but no image. Open the image first, then import the labels.</source>
      <translation>{path} 中只有标注，没有影像。请先打开影像，再导入标注。</translation>
    </message>
    <message>
      <source>{path} holds map coordinates, but the image has no georeferencing. Georeference the image, or give positions as columns and rows.</source>
      <translation>{path} 使用地图坐标，但影像没有地理参考。请对影像进行地理配准，或以行列号给出位置。</translation>
    </message>
    <message>
      <source>{path} holds map coordinates, but the image has no georeferencing. Open the image that the ROIs were drawn on.</source>
      <translation>{path} 使用地图坐标，但影像没有地理参考。请打开绘制这些感兴趣区（ROI）时所用的影像。</translation>
    </message>
    <message>
      <source>{path} holds more than {limit} different values, so it is not a class map. Choose the map, not an image.</source>
      <translation>{path} 的不同取值超过 {limit} 个，因此不是分类图。请选择分类图，而不是影像。</translation>
    </message>
    <message>
      <source>{path} holds more than {limit} different values, which is the limit for classes. Check that it is a label raster and not an image.</source>
      <translation>{path} 的不同取值超过类别数上限 {limit}。请确认它是标注栅格而不是影像。</translation>
    </message>
    <message>
      <source>{path} holds neither band values nor positions that fit this image. Export the ROIs again, with their pixel locations.</source>
      <translation>{path} 中既没有波段值，也没有与此影像相符的位置。请重新导出 ROI，并包含像元位置。</translation>
    </message>
    <message>
      <source>{path} holds no ROI points. Export the ROIs again, with their points.</source>
      <translation>{path} 中没有 ROI 点。请重新导出 ROI，并包含其中的点。</translation>
    </message>
    <message>
      <source>{path} holds no answers. Enter each point's class in the field “class”, and save the file.</source>
      <translation>{path} 中没有判读结果。请在“class”字段中填写每个点的类别，并保存文件。</translation>
    </message>
    <message>
      <source>{path} holds no band files or other rasters. Choose the image's files themselves.</source>
      <translation>{path} 中没有波段文件或其他栅格。请直接选择影像文件。</translation>
    </message>
    <message>
      <source>{path} holds no label array. Save the labels as rows x columns of class numbers.</source>
      <translation>{path} 中没有标注数组。请将标注保存为“行 × 列”的类别编号数组。</translation>
    </message>
    <message>
      <source>{path} holds no labels for the images of the collection. Name each file after its image, give one for each image in their order, or name the image in a field “image”.</source>
      <translation>{path} 中没有属于影像集各影像的标注。请按影像名称给文件命名，或按顺序为每幅影像各提供一个文件，或在“image”字段中写明影像。</translation>
    </message>
    <message>
      <source>{path} holds no labels on this image. Check that it is the right file.</source>
      <translation>{path} 在此影像上没有标注。请检查是否选对了文件。</translation>
    </message>
    <message>
      <source>{path} holds no labels to answer with. Choose its truth (--truth).</source>
      <translation>{path} 中没有可用来回答的标注。请选择对应真值。</translation>
    </message>
    <message>
      <source>{path} holds no labels to answer with. Choose its truth.</source>
      <translation>{path} 中没有可用来回答的标注。请选择对应真值。</translation>
    </message>
    <message>
      <source>{path} holds no labels. Check that it is the right file.</source>
      <translation>{path} 中没有标注。请检查是否选对了文件。</translation>
    </message>
    <message>
      <source>{path} holds no masks or vector files. Choose the folder of labels.</source>
      <translation>{path} 中没有标注掩膜或矢量文件。请选择标注所在的文件夹。</translation>
    </message>
    <message>
      <source>{path} holds no numeric array of rows and columns. Choose another file.</source>
      <translation>{path} 中没有按行列排列的数值数组。请选择其他文件。</translation>
    </message>
    <message>
      <source>{path} holds no points or polygons. Check that its edits were saved.</source>
      <translation>{path} 中没有点或多边形。请检查编辑内容是否已保存。</translation>
    </message>
    <message>
      <source>{path} holds no points or polygons. Choose another file.</source>
      <translation>{path} 中没有点或多边形。请选择其他文件。</translation>
    </message>
    <message>
      <source>{path} holds no polygons, so it marks no area. Choose a polygon layer.</source>
      <translation>{path} 中没有多边形，无法确定范围。请选择面图层。</translation>
    </message>
    <message>
      <source>{path} holds no polygons. Choose a layer of areas, not of points or lines.</source>
      <translation>{path} 不含多边形。请选择面图层，而不是点或线图层。</translation>
    </message>
    <message>
      <source>{path} holds positions but no band values. Open its image first, and add this file as labels.</source>
      <translation>{path} 只有位置，没有波段值。请先打开对应的影像，再将此文件作为标注导入。</translation>
    </message>
    <message>
      <source>{path} holds samples of different periods, and the image's date is not known. Give the date that the labels are to hold for (--label-date 2021-06-14), or use them all (--label-date any).</source>
      <translation>{path} 包含不同时期的样本，而影像的日期未知。请为标注指定日期（--label-date 2021-06-14），或全部使用（--label-date any）。</translation>
    </message>
    <message>
      <source>{path} holds several arrays. Which is the image?</source>
      <translation>{path} 中有多个数组。哪一个是影像？</translation>
    </message>
    <message>
      <source>{path} holds several classes, and objects are scored one class at a time. Write one with `quadrat objects --class`, or give the map as a raster to score its pixels.</source>
      <translation>{path} 含有多个类别，而对象一次只能评价一个类别。请用 `quadrat objects --class` 写出一个类别，或提供栅格分类图以评价像元。</translation>
    </message>
    <message>
      <source>{path} holds shapes, not an image. Open the image first, then add it as labels.</source>
      <translation>{path} 是矢量数据，不是影像。请先打开影像，再将其作为标注导入。</translation>
    </message>
    <message>
      <source>{path} holds spectra, not an image, so it has no parcels.</source>
      <translation>{path} 包含的是光谱而非影像，因此没有地块。</translation>
    </message>
    <message>
      <source>{path} holds these arrays: {arrays}. Choose the image (--variable), or save it alone.</source>
      <translation>{path} 包含以下数组：{arrays}。请指定哪一个是影像，或将其单独保存。</translation>
    </message>
    <message>
      <source>{path} holds these arrays: {names}. Name the array that holds the labels (--label-variable).</source>
      <translation>{path} 包含以下数组：{names}。请指定标注所在的数组。</translation>
    </message>
    <message>
      <source>{path} holds these layers: {layers}. Name one of them, or save it as a file of its own.</source>
      <translation>{path} 包含以下图层：{layers}。请指定其中一个，或将其另存为单独的文件。</translation>
    </message>
    <message>
      <source>{path} holds these rasters: {names}. Choose one (--variable), or save it as a GeoTIFF.</source>
      <translation>{path} 包含以下栅格：{names}。请指定其中一个，或将其另存为 GeoTIFF。</translation>
    </message>
    <message>
      <source>{path} holds values such as {value:g}, which are not class numbers. Choose a label raster; if you resampled this one, do so again by nearest neighbour.</source>
      <translation>{path} 含有 {value:g} 等不是类别编号的值。请选择标注栅格；如果它经过重采样，请改用最邻近法重做。</translation>
    </message>
    <message>
      <source>{path} holds values that are not whole numbers, so it is not a class map. Choose the map, not an image.</source>
      <translation>{path} 含有非整数值，因此不是分类图。请选择分类图，而不是影像。</translation>
    </message>
    <message>
      <source>{path} holds {count:,} classes, and the limit is {limit}. Give regions of one class the same name, or choose another class field.</source>
      <translation>{path} 有 {count:,} 个类别，而上限为 {limit}。请为同一类别的区域使用相同名称，或另选类别字段。</translation>
    </message>
    <message>
      <source>{path} holds {count:,} spectra and {names:,} names. Give each one name under “spectra names” in the header, without commas.</source>
      <translation>{path} 含有 {count:,} 条光谱和 {names:,} 个名称。请在头文件的“spectra names”下为每条光谱给出一个不含逗号的名称。</translation>
    </message>
    <message>
      <source>{path} holds {count:,} values that must be read at once, and the limit is {limit:,}. Save them as a GeoTIFF.</source>
      <translation>{path} 有 {count:,} 个数值需要一次读入，而上限为 {limit:,}。请将其另存为 GeoTIFF。</translation>
    </message>
    <message>
      <source>{path} holds {found}, but the model was trained on {expected}. Give a product of the same level, or train a model on this one.</source>
      <translation>{path} 是{found}，而模型是用{expected}训练的。请提供同一级别的产品，或在此影像上训练模型。</translation>
    </message>
    <message>
      <source>{path} holds {size:,} bytes, and the limit for such a file is {limit:,}. Check that it is the right file, or split it.</source>
      <translation>{path} 有 {size:,} 字节，而此类文件的上限为 {limit:,}。请检查是否选对了文件，或将其拆分。</translation>
    </message>
    <message>
      <source>{path} is ENVI Classic's binary ROI file, which only ENVI reads. Open it in ENVI's ROI tool and choose File &gt; Output ROIs to ASCII, or in ENVI 5 save it as XML.</source>
      <translation>{path} 是 ENVI Classic 的二进制 ROI 文件，只有 ENVI 能读取。请在 ENVI 的 ROI Tool 中打开并选择 File &gt; Output ROIs to ASCII，或在 ENVI 5 中另存为 XML。</translation>
    </message>
    <message>
      <source>{path} is EnMAP Level 1B, whose two detectors are not aligned with each other or with a map. Order the scene as Level 2A or 1C from DLR, or process it with EnPT in the EnMAP-Box.</source>
      <translation>{path} 是 EnMAP 1B 级产品，其两个探测器彼此未配准，也未与地图配准。请向 DLR 订购该景的 2A 或 1C 级产品，或用 EnMAP-Box 中的 EnPT 处理。</translation>
    </message>
    <message>
      <source>{path} is a Sentinel-1 GRD in the radar's own geometry, and needs terrain correction before it can be mapped. Order it as an RTC product from ASF's HyP3, download OPERA RTC-S1, or run Range-Doppler Terrain Correction in SNAP.</source>
      <translation>{path} 是雷达几何下的 Sentinel-1 GRD，须经地形校正才能制图。请从 ASF 的 HyP3 订购 RTC 产品、下载 OPERA RTC-S1，或在 SNAP 中进行距离-多普勒地形校正。</translation>
    </message>
    <message>
      <source>{path} is a file. Give the name of a folder.</source>
      <translation>{path} 是文件。请给出文件夹名。</translation>
    </message>
    <message>
      <source>{path} is a folder or a device. Give the name of a file.</source>
      <translation>{path} 是文件夹或设备。请给出文件名。</translation>
    </message>
    <message>
      <source>{path} is a layer, so its objects are matched with footprints. Samples, pairs of classes, reports and tables need the map as a raster.</source>
      <translation>{path} 是矢量图层，其对象将与轮廓匹配。样本、类别配对、报告和表格需要栅格形式的地图。</translation>
    </message>
    <message>
      <source>{path} is a legend: it names and colours classes, but marks no pixels. Give it beside the labels (--legend), or add its classes to a project as a scheme.</source>
      <translation>{path} 是图例：它给出类别的名称和颜色，但不标记像元。请将其与样本一同提供（--legend），或作为分类体系添加到项目中。</translation>
    </message>
    <message>
      <source>{path} is a pipe or a device. Save its content as a file.</source>
      <translation>{path} 是管道或设备。请将其内容保存为文件。</translation>
    </message>
    <message>
      <source>{path} is a probability sample, which cannot be weighed together with other labels. Assess it by itself, or add --no-stratified for the plain agreement with all of them.</source>
      <translation>{path} 是概率样本，不能与其他标签一起加权。请单独评估它，或加上 --no-stratified 以得到与全部标签的简单一致率。</translation>
    </message>
    <message>
      <source>{path} is a raster, which has no outlines. End the name with .gpkg, .shp or .geojson.</source>
      <translation>{path} 是栅格，没有轮廓。请让文件名以 .gpkg、.shp 或 .geojson 结尾。</translation>
    </message>
    <message>
      <source>{path} is a sample of pixels. Assess it without the parcels, or draw a sample with them.</source>
      <translation>{path} 是像元样本。请在不使用地块的情况下评价，或使用地块重新抽样。</translation>
    </message>
    <message>
      <source>{path} is a swath whose latitudes and longitudes do not make a map. Choose the product that its provider has put on a grid.</source>
      <translation>{path} 是条带数据，其经纬度无法构成地图。请选择提供方已网格化的产品。</translation>
    </message>
    <message>
      <source>{path} is a virtual raster that includes itself. Build it again.</source>
      <translation>{path} 是引用了自身的虚拟栅格。请重新构建。</translation>
    </message>
    <message>
      <source>{path} is an archive. Unpack it, and open the folder.</source>
      <translation>{path} 是压缩包。请先解压，再打开文件夹。</translation>
    </message>
    <message>
      <source>{path} is damaged, or is not a Quadrat model. Save the model again from its project or labels.</source>
      <translation>{path} 已损坏，或不是 Quadrat 模型。请从其项目或标注重新保存模型。</translation>
    </message>
    <message>
      <source>{path} is damaged, or is not a Quadrat project: {cause}. Open a backup copy of it.</source>
      <translation>{path} 已损坏，或不是 Quadrat 项目：{cause}。请打开其备份。</translation>
    </message>
    <message>
      <source>{path} is damaged, so its product cannot be understood. Download or save it again.</source>
      <translation>{path} 已损坏，无法识别其产品。请重新下载或保存。</translation>
    </message>
    <message>
      <source>{path} is damaged. Run “quadrat weights” to get it again.</source>
      <translation>{path} 已损坏。请运行“quadrat weights”重新获取。</translation>
    </message>
    <message>
      <source>{path} is empty. Copy or export it again.</source>
      <translation>{path} 是空文件。请重新复制或导出。</translation>
    </message>
    <message>
      <source>{path} is empty. Copy the header again, or remove it.</source>
      <translation>{path} 是空文件。请重新复制头文件，或将其删除。</translation>
    </message>
    <message>
      <source>{path} is given a date, but is none of the image's files. Check its name.</source>
      <translation>为 {path} 指定了日期，但它不是该影像的文件。请检查其名称。</translation>
    </message>
    <message>
      <source>{path} is in a format of {program} that Quadrat does not read. Export the training areas from there as a Shapefile or a CSV file.</source>
      <translation>{path} 是 Quadrat 无法读取的 {program} 格式。请在该软件中将训练区导出为 Shapefile 或 CSV 文件。</translation>
    </message>
    <message>
      <source>{path} is in the format {name}, which Quadrat cannot read. {cure}</source>
      <translation>{path} 是 {name} 格式，Quadrat 无法读取。{cure}</translation>
    </message>
    <message>
      <source>{path} is in the project already. Choose another image.</source>
      <translation>{path} 已在项目中。请选择另一幅影像。</translation>
    </message>
    <message>
      <source>{path} is in the way: no batch made it, or it has been changed since. Move it, or choose to replace every map (--overwrite).</source>
      <translation>{path} 已存在：它不是批处理生成的，或生成后被修改过。请将其移走，或选择覆盖全部分类图（--overwrite）。</translation>
    </message>
    <message>
      <source>{path} is no layer of polygons. Give the footprints as polygons.</source>
      <translation>{path} 不是多边形图层。请以多边形提供参考轮廓。</translation>
    </message>
    <message>
      <source>{path} is no single image, so it cannot be part of a collection.</source>
      <translation>{path} 不是单幅影像，因此不能加入影像集。</translation>
    </message>
    <message>
      <source>{path} is no vector file, so its labels cannot all be given one class.</source>
      <translation>{path} 不是矢量文件，无法把其标注全部设为一个类别。</translation>
    </message>
    <message>
      <source>{path} is not a Quadrat project. Choose a file that Quadrat saved.</source>
      <translation>{path} 不是 Quadrat 项目。请选择由 Quadrat 保存的文件。</translation>
    </message>
    <message>
      <source>{path} is not a file on this computer, and Quadrat works offline. Download it first.</source>
      <translation>{path} 不是本机上的文件，而 Quadrat 离线工作。请先下载。</translation>
    </message>
    <message>
      <source>{path} is not a raster. Give the map as a GeoTIFF or an ENVI image, and labels as --reference.</source>
      <translation>{path} 不是栅格。请以 GeoTIFF 或 ENVI 影像给出地图，并用 --reference 给出标签。</translation>
    </message>
    <message>
      <source>{path} is not a table, an ROI file or any other kind of labels that Quadrat reads. A table needs at least two columns, parted by commas, semicolons or tabs.</source>
      <translation>{path} 不是表格、ROI 文件或 Quadrat 能读取的其他标注文件。表格至少需要两列，以逗号、分号或制表符分隔。</translation>
    </message>
    <message>
      <source>{path} is not a well-formed virtual raster: {cause}. Build it again.</source>
      <translation>{path} 不是格式正确的虚拟栅格：{cause}。请重新构建。</translation>
    </message>
    <message>
      <source>{path} is not complete ROI XML: {cause}. Save the ROIs from ENVI again.</source>
      <translation>{path} 不是完整的 ROI XML：{cause}。请从 ENVI 重新保存 ROI。</translation>
    </message>
    <message>
      <source>{path} is not one band on the map's grid. Choose the confidence that was written with the map.</source>
      <translation>{path} 不是分类图格网上的单波段栅格。请选择随分类图一同输出的置信度文件。</translation>
    </message>
    <message>
      <source>{path} is not text in a known encoding. Save it as UTF-8, or name its encoding.</source>
      <translation>{path} 不是已知编码的文本。请另存为 UTF-8，或指定其编码。</translation>
    </message>
    <message>
      <source>{path} is not the image that was added: its pixels differ. Put the original back.</source>
      <translation>{path} 不是当初添加的影像：像元不同。请放回原始文件。</translation>
    </message>
    <message>
      <source>{path} is not the map that the sample was drawn from, so the sample cannot be enlarged from it. Draw a new sample.</source>
      <translation>{path} 不是抽样时所用的分类图，无法据此扩大样本。请重新抽取样本。</translation>
    </message>
    <message>
      <source>{path} is on another grid, so each pixel took the label at its centre.</source>
      <translation>{path} 的格网与影像不同，因此每个像元取其中心处的标注。</translation>
    </message>
    <message>
      <source>{path} is one of {count:,} band files, and the limit is {limit:,}. Choose fewer.</source>
      <translation>{path} 是 {count:,} 个波段文件之一，而上限为 {limit:,} 个。请少选一些。</translation>
    </message>
    <message>
      <source>{path} is only a header, and its data file is not beside it. Put the file named {stem}, with any extension or none, in the same folder.</source>
      <translation>{path} 只是头文件，旁边没有对应的数据文件。请将名为 {stem} 的文件（扩展名不限）放入同一文件夹。</translation>
    </message>
    <message>
      <source>{path} is open in another Quadrat window. Work there, or close that window first.</source>
      <translation>{path} 已在另一个 Quadrat 窗口中打开。请在该窗口中工作，或先将其关闭。</translation>
    </message>
    <message>
      <source>{path} is read-only. Choose another name, or unlock it.</source>
      <translation>{path} 是只读文件。请换一个名称，或取消只读。</translation>
    </message>
    <message>
      <source>{path} is the image that is open. Choose another.</source>
      <translation>{path} 就是当前打开的影像。请另选一幅。</translation>
    </message>
    <message>
      <source>{path} is too small or too flat for the features “{name}”, or is a table. Choose others.</source>
      <translation>{path} 太小、过于均一或是表格，无法使用特征“{name}”。请选择其他特征。</translation>
    </message>
    <message>
      <source>{path} is truncated, or does not unpack to the {size:,} bytes that its header implies. Copy or download it again, or correct the header.</source>
      <translation>{path} 不完整，或解压后不是头文件所示的 {size:,} 字节。请重新复制或下载，或更正头文件。</translation>
    </message>
    <message>
      <source>{path} is truncated: its header implies {expected:,} bytes, but it holds {actual:,}. Copy or download it again, or correct the header.</source>
      <translation>{path} 不完整：按头文件应有 {expected:,} 字节，实际只有 {actual:,} 字节。请重新复制或下载，或更正头文件。</translation>
    </message>
    <message>
      <source>{path} is {share:.0%} zeros, and does not show whether 0 is a class or marks ground that has none. Say which, with --zero-is-class or --zero-is-background.</source>
      <translation>{path} 中有 {share:.0%} 的像元为 0，但无法判断 0 是一个类别还是没有类别的背景。请用 --zero-is-class 或 --zero-is-background 指明。</translation>
    </message>
    <message>
      <source>{path} is {width} x {height} pixels and the image {image_width} x {image_height}, and without georeferencing they cannot be laid on each other. Choose files of the same size.</source>
      <translation>{path} 为 {width} × {height} 像元，而影像为 {image_width} × {image_height}，没有地理参考就无法叠加。请选择大小相同的文件。</translation>
    </message>
    <message>
      <source>{path} keeps its bands in the folder {folder}, which is missing. Copy that too.</source>
      <translation>{path} 的波段存放在文件夹 {folder} 中，但该文件夹不存在。请一并复制。</translation>
    </message>
    <message>
      <source>{path} labels {count:,} pictures, and their names do not show which is this image. Name it (--layer) as the file does: {names}.</source>
      <translation>{path} 标注了 {count:,} 张图片，从名称看不出哪张是当前影像。请按文件中的名称指定（--layer）：{names}。</translation>
    </message>
    <message>
      <source>{path} lacks columns that the first table has: {names}. Give both the same columns.</source>
      <translation>{path} 缺少第一个表格中的这些列：{names}。请使两个表格的列相同。</translation>
    </message>
    <message>
      <source>{path} lacks the entry “{key}”. Add it to the header.</source>
      <translation>{path} 缺少“{key}”项。请将其添加到头文件中。</translation>
    </message>
    <message>
      <source>{path} lies beside {other}, but has other bands or another processing level, so they make no mosaic. Choose tiles of one product, each with all its band files, or leave it out (--role FILE=unused).</source>
      <translation>{path} 与 {other} 相邻，但波段或处理级别不同，无法镶嵌。请选择同一产品的分幅并包含各自的全部波段文件，或不使用该文件（--role FILE=unused）。</translation>
    </message>
    <message>
      <source>{path} lies on none of the images, or does not say on which. Name it after its image, give one file for each image in their order, or name the image in a field “image”.</source>
      <translation>{path} 不在任何影像上，或未说明属于哪幅影像。请按影像名称给它命名，或按顺序为每幅影像各提供一个文件，或在“image”字段中写明影像。</translation>
    </message>
    <message>
      <source>{path} lies where the coordinate system of the other files does not reach. Map it by itself.</source>
      <translation>{path} 位于其他文件的坐标系无法覆盖之处。请单独对其制图。</translation>
    </message>
    <message>
      <source>{path} lies wholly outside the image. Check its place and its coordinate system.</source>
      <translation>{path} 完全位于影像之外。请检查其位置和坐标系。</translation>
    </message>
    <message>
      <source>{path} lists no classes. Save a style with a colour for each value, paletted or categorised.</source>
      <translation>{path} 未列出任何类别。请保存为每个值指定了颜色的样式（调色板或分类渲染）。</translation>
    </message>
    <message>
      <source>{path} lists {listed:,} features, and only {count:,} can be read. Give each of them "type": "Feature", in exactly these letters.</source>
      <translation>{path} 列出了 {listed:,} 个要素，但只能读取 {count:,} 个。请为每个要素写上 "type": "Feature"，大小写须完全一致。</translation>
    </message>
    <message>
      <source>{path} marks clouds, but has the date of none of the images. State its date (--date FILE=2024-06-30), or give it as a mask for all dates (--mask).</source>
      <translation>{path} 标记了云，但其日期与任何影像都不符。请指明其日期（--date FILE=2024-06-30），或将其用作所有日期的掩膜（--mask）。</translation>
    </message>
    <message>
      <source>{path} names no coordinate system, so the image's was assumed.</source>
      <translation>{path} 未指定坐标系，已假定与影像相同。</translation>
    </message>
    <message>
      <source>{path} names {named} columns, but its rows hold {found} values. Export the ROIs again.</source>
      <translation>{path} 有 {named} 个列名，但每行有 {found} 个值。请重新导出 ROI。</translation>
    </message>
    <message>
      <source>{path} no longer has the size that it had when it was added. Put the original back.</source>
      <translation>{path} 的大小与添加时不同。请放回原始文件。</translation>
    </message>
    <message>
      <source>{path} only points to other data, and Quadrat works offline. Save it as a GeoPackage.</source>
      <translation>{path} 只是指向其他数据的链接，而 Quadrat 离线工作。请将其另存为 GeoPackage。</translation>
    </message>
    <message>
      <source>{path} points at {address}, and Quadrat works offline. Download the data and build the virtual raster from the copy.</source>
      <translation>{path} 指向 {address}，而 Quadrat 离线工作。请下载数据，并用本地副本构建虚拟栅格。</translation>
    </message>
    <message>
      <source>{path} reaches beyond the image; the labels there were not counted.</source>
      <translation>{path} 超出了影像范围，范围外的标注未计入。</translation>
    </message>
    <message>
      <source>{path} was changed while the batch ran. Run the batch again.</source>
      <translation>{path} 在批处理运行期间被修改。请重新运行批处理。</translation>
    </message>
    <message>
      <source>{path} was drawn from a map of {width} x {height} pixels. This map has another size, and without a coordinate system in both they cannot be aligned. Draw a sample of this map.</source>
      <translation>{path} 抽自一幅 {width} x {height} 像元的地图。此地图大小不同，且两者并非都有坐标系，无法对齐。请对此地图重新抽样。</translation>
    </message>
    <message>
      <source>{path} was drawn from the strata in {name}, which is not beside it. Give that file with --strata.</source>
      <translation>{path} 抽自 {name} 中的分层，但该文件不在其旁边。请用 --strata 指定。</translation>
    </message>
    <message>
      <source>{path} was drawn on a picture of {width} x {height} pixels, and the image has {image_width} x {image_height}. Open the picture that it was drawn on.</source>
      <translation>{path} 是在 {width} x {height} 像元的图片上绘制的，而影像为 {image_width} x {image_height}。请打开绘制时所用的图片。</translation>
    </message>
    <message>
      <source>{path} was drawn on another image, so it was placed by its map coordinates.</source>
      <translation>{path} 是在另一幅影像上绘制的，因此已按其地图坐标定位。</translation>
    </message>
    <message>
      <source>{path} was made for another image: it needs one of {width} x {height} pixels, and this one has {image_width} x {image_height}. Open the image that the ROIs were drawn on.</source>
      <translation>{path} 是为另一幅影像制作的：它需要 {width} × {height} 像元的影像，而此影像为 {image_width} × {image_height}。请打开绘制这些感兴趣区（ROI）时所用的影像。</translation>
    </message>
    <message>
      <source>{path} was made for another image: its map coordinates all lie outside this one. Open the image that the ROIs were drawn on.</source>
      <translation>{path} 是为另一幅影像制作的：其地图坐标全在此影像之外。请打开绘制这些感兴趣区（ROI）时所用的影像。</translation>
    </message>
    <message>
      <source>{path} was not written: there are no labels yet. Label some pixels.</source>
      <translation>未写入 {path}：还没有标注。请先标注一些像元。</translation>
    </message>
    <message>
      <source>{path} was opened with its classes in “{used}”, so “{field}” is among its values. Rename that column to “class”.</source>
      <translation>打开 {path} 时以“{used}”为类别列，因此“{field}”被当作数值列。请将该列重命名为“class”。</translation>
    </message>
    <message>
      <source>{path} was saved by a newer Quadrat. Update Quadrat to open it.</source>
      <translation>{path} 由更新版本的 Quadrat 保存。请升级 Quadrat 后再打开。</translation>
    </message>
    <message>
      <source>{path} was saved by a newer Quadrat. Update Quadrat to use it.</source>
      <translation>{path} 由更新版本的 Quadrat 保存。请升级 Quadrat 后再使用。</translation>
    </message>
    <message>
      <source>{path} would share its header with {other}. Choose another name.</source>
      <translation>{path} 会与 {other} 共用头文件。请换一个名称。</translation>
    </message>
    <message>
      <source>{path}, line {line}: an ROI has no “ROI name” line. Add it, or export the ROIs again.</source>
      <translation>{path} 第 {line} 行：某个 ROI 缺少“ROI name”行。请添加该行，或重新导出 ROI。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the comma in “{value}” (column “{column}”) may mark decimals or thousands. Save the file with decimal points and no thousands separators.</source>
      <translation>{path} 第 {line} 行：“{value}”（“{column}”列）中的逗号既可能是小数点，也可能是千位分隔符。请用句点作小数点、不带千位分隔符重新保存。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the point in “{value}” (column “{column}”) may mark decimals or thousands. Save the file with commas between cells and no thousands separators.</source>
      <translation>{path} 第 {line} 行：“{value}”（“{column}”列）中的点可能是小数点，也可能是千位分隔符。请以逗号分隔单元格保存文件，且不要使用千位分隔符。</translation>
    </message>
    <message>
      <source>{path}, line {line}: the shape in the column “{column}” is cut short or mistyped. Export the file again; a spreadsheet cuts long cells.</source>
      <translation>{path} 第 {line} 行：“{column}”列中的几何图形不完整或有误。请重新导出文件；电子表格会截断过长的单元格。</translation>
    </message>
    <message>
      <source>{path}, line {line}: this row has {found} cells, but the table has {expected} columns. Correct or delete the row, and put any text that holds the separator in quotation marks.</source>
      <translation>{path} 第 {line} 行：该行有 {found} 个单元格，而表格有 {expected} 列。请更正或删除该行，并给含有分隔符的文本加上引号。</translation>
    </message>
    <message>
      <source>{path}, line {line}: “{text}” is not a row of {count} numbers like the first. The file is cut short or was edited: correct the line, or export the ROIs again.</source>
      <translation>{path} 第 {line} 行：“{text}”不像第一行那样由 {count} 个数字组成。文件不完整或被修改过，请更正该行，或重新导出 ROI。</translation>
    </message>
    <message>
      <source>{path}, line {line}: “{value}” in the column “{column}” is not a number. Correct it, or leave the cell empty.</source>
      <translation>{path} 第 {line} 行：“{column}”列中的“{value}”不是数字。请更正，或将该单元格留空。</translation>
    </message>
    <message>
      <source>{path}, line {line}: “{value}” in the column “{column}” is not an angle such as 46.9529 or 46°57'10.6"{side}. Correct it, or leave the cell empty.</source>
      <translation>{path} 第 {line} 行：“{column}”列中的“{value}”不是形如 46.9529 或 46°57'10.6"{side} 的角度。请更正，或将单元格留空。</translation>
    </message>
    <message>
      <source>{path}, line {line}: “{value}” is not a known coordinate system. Write its code, such as EPSG:4326, or name one for the whole file (--crs).</source>
      <translation>{path} 第 {line} 行：“{value}”不是已知的坐标系。请填写其代码（如 EPSG:4326），或为整个文件指定坐标系（--crs）。</translation>
    </message>
    <message>
      <source>{path}: ENVI ROI text holds one image. End the name in .gpkg or .csv.</source>
      <translation>{path}：ENVI ROI 文本只能对应一幅影像。请以 .gpkg 或 .csv 作为扩展名。</translation>
    </message>
    <message>
      <source>{path}: a project is packed as a ZIP archive. End the name in .zip.</source>
      <translation>{path}：项目打包为 ZIP 压缩包。请让名称以 .zip 结尾。</translation>
    </message>
    <message>
      <source>{path}: a report is written as .html or .pdf. End the name in one.</source>
      <translation>{path}：报告只能保存为 .html 或 .pdf。请使用其中一种扩展名。</translation>
    </message>
    <message>
      <source>{path}: labels are written as .gpkg, .csv or .txt (ENVI ROI text). End the name in one.</source>
      <translation>{path}：标注只能保存为 .gpkg、.csv 或 .txt（ENVI ROI 文本）。请使用其中一种扩展名。</translation>
    </message>
    <message>
      <source>{path}: points are written as .gpkg or .csv. End the name in one.</source>
      <translation>{path}：点只能保存为 .gpkg 或 .csv。请使用其中一种扩展名。</translation>
    </message>
    <message>
      <source>{path}: “{line}” gives no class and colour. Write it as water:0,0,255, or remove it.</source>
      <translation>{path}：“{line}”没有给出类别和颜色。请写成 water:0,0,255 的形式，或将其删除。</translation>
    </message>
    <message>
      <source>{path}: “{value}” in “{start}” or “{end}” is not a date. Write it as 2021-06-14, or ignore the dates (--label-date any).</source>
      <translation>{path}：“{start}”或“{end}”中的“{value}”不是日期。请写成 2021-06-14 的形式，或忽略日期（--label-date any）。</translation>
    </message>
    <message>
      <source>{rule}, with at least {minimum} a class (or all of a smaller one)</source>
      <translation>{rule}，每类至少 {minimum} 个（不足则全取）</translation>
    </message>
    <message>
      <source>{share:.0%} of the ground is unfamiliar to the model.</source>
      <translation>{share:.0%} 的地物对模型是陌生的。</translation>
    </message>
    <message>
      <source>{share:.0%} of the ground is unfamiliar to the model. Validate this map before you rely on it.</source>
      <translation>{share:.0%} 的地物对模型是陌生的。使用此图前请先验证。</translation>
    </message>
    <message>
      <source>{share:.0%} of the reference pixels lie in a field that holds training labels, or beside one. The map is likely to be less accurate elsewhere.</source>
      <translation>{share:.0%} 的参考像元位于含有训练标注的地块内或其旁边。分类图在其他地方的精度可能更低。</translation>
    </message>
    <message>
      <source>{share:.0%} of {path} is unlike any ground that the model was trained on, so its map would be confidently wrong. {cause} Label some of this image and train on it, or map it anyway (--anyway).</source>
      <translation>{path} 有 {share:.0%} 与模型训练时见过的地物都不相似，分类图会看似可信却是错的。{cause}请在此影像上标注一些像元并重新训练，或仍然制图（--anyway）。</translation>
    </message>
    <message>
      <source>{share:.1%} of the map</source>
      <translation>占分类图的 {share:.1%}</translation>
    </message>
    <message>
      <source>{size} of {metres} m, {crs}</source>
      <translation>{size}，分辨率 {metres} m，{crs}</translation>
    </message>
    <message>
      <source>{size}, no coordinate system</source>
      <translation>{size}，无坐标系</translation>
    </message>
    <message>
      <source>{status}, so it gets no class.</source>
      <translation>{status}，因此没有类别。</translation>
    </message>
    <message>
      <source>{status}: {count:,}.</source>
      <translation>{status}：{count:,}。</translation>
    </message>
    <message>
      <source>{title} ({limit})</source>
      <translation>{title}（{limit}）</translation>
    </message>
    <message>
      <source>{used} of {total} in use</source>
      <translation>使用 {used} 个，共 {total} 个</translation>
    </message>
    <message>
      <source>{wavelength:.0f} nm</source>
      <translation>{wavelength:.0f} nm</translation>
    </message>
    <message>
      <source>{width:,} × {height:,} pixels</source>
      <translation>{width:,} × {height:,} 像元</translation>
    </message>
    <message>
      <source>“Can't tell” counts as an answer. You can go on after the stop.</source>
      <translation>“无法判断”也算一次回答。停止后仍可继续提问。</translation>
    </message>
    <message>
      <source>“{name}” does not fit the collection, whose first image sets the bands. {cause}</source>
      <translation>“{name}”与影像集不匹配，影像集的波段以第一幅影像为准。{cause}</translation>
    </message>
    <message>
      <source>“{name}” got no labels. {cause}</source>
      <translation>“{name}”没有得到标注。{cause}</translation>
    </message>
    <message>
      <source>“{name}” has {count:,} labels in {path}, and is no image of this project: its pixels differ. Add that image to the project first, or pair it with one of the same ground, or leave it out (--pair-image THEIRS=OURS).</source>
      <translation>“{name}”在 {path} 中有 {count:,} 个标注，但它不是本项目的影像：像元不同。请先把该影像加入项目，或把它与同一地面的影像配对，或将其略去（--pair-image THEIRS=OURS）。</translation>
    </message>
    <message>
      <source>“{name}” is not a known choice. Choose one of: {known}.</source>
      <translation>“{name}”不是有效的选项。请从以下选项中选择：{known}。</translation>
    </message>
    <message>
      <source>“{name}” is the name of a class or of another group. Give the group a name of its own.</source>
      <translation>“{name}”已是某个类别或另一类别组的名称。请为该组另取名称。</translation>
    </message>
    <message>
      <source>“{name}” was mapped wherever its probability reached {percent}%.</source>
      <translation>“{name}”的概率达到 {percent}% 之处均划为该类。</translation>
    </message>
    <message>
      <source>“{text}” does not pair two classes. Write REFERENCE=MAP. The reference has: {theirs}. The map has: {ours}.</source>
      <translation>“{text}”没有将两个类别配对。请写成 REFERENCE=MAP。参考数据的类别：{theirs}。分类图的类别：{ours}。</translation>
    </message>
    <message>
      <source>“{text}” is no date. Write it as 2024-06-30.</source>
      <translation>“{text}”不是日期。请写成 2024-06-30。</translation>
    </message>
    <message>
      <source>“{text}” is no fill value. Give a number, or none.</source>
      <translation>“{text}”不是填充值。请填数值或 none。</translation>
    </message>
    <message>
      <source>“{text}” is no group. Write its name and its classes, as in sealed=building+paved.</source>
      <translation>“{text}”不是类别组。请写出组名及其类别，如 sealed=building+paved。</translation>
    </message>
    <message>
      <source>“{text}” is no list of a mask's codes. Write the values that hide a pixel as 3,8-10, the only values that do not as not 4,5,6, or the bits that do as bits 1-3.</source>
      <translation>“{text}”不是有效的掩膜代码列表。遮蔽像元的值写作 3,8-10；仅有的不遮蔽的值写作 not 4,5,6；遮蔽像元的位写作 bits 1-3。</translation>
    </message>
    <message>
      <source>“{text}” is no list of wavelengths. Write them as in 490,560,665.</source>
      <translation>“{text}”不是有效的波长列表。请写作 490,560,665。</translation>
    </message>
    <message>
      <source>“{text}” is no order of a date. Choose dmy, mdy or ymd.</source>
      <translation>“{text}”不是有效的日期顺序。请选择 dmy、mdy 或 ymd。</translation>
    </message>
    <message>
      <source>“{text}” is no role. Choose imagery, mask, layer or unused.</source>
      <translation>“{text}”不是有效的用途。请选择 imagery、mask、layer 或 unused。</translation>
    </message>
    <message>
      <source>“{text}” is no threshold. Write a class and a percentage from 1 to 100, as in water=70.</source>
      <translation>“{text}”不是阈值。请写明类别和 1 到 100 的百分比，例如 water=70。</translation>
    </message>
    <message>
      <source>“{text}” is no way to combine files. Choose auto, bands, dates, mosaic or collection.</source>
      <translation>“{text}”不是有效的文件组合方式。请选择 auto、bands、dates、mosaic 或 collection。</translation>
    </message>
    <message>
      <source>“{text}” is not a known coordinate system. Give its code, such as EPSG:4326, or its WKT.</source>
      <translation>“{text}”不是已知的坐标系。请给出其代码（如 EPSG:4326）或 WKT。</translation>
    </message>
    <message>
      <source>“{theirs}” and “{ours}” do not lie pixel on pixel. Export the labels of the one, and import them on the other.</source>
      <translation>“{theirs}”与“{ours}”的像元不重合。请导出其中一个的标注，再导入到另一个上。</translation>
    </message>
    <message>
      <source>○ clouded, filled in</source>
      <translation>○ 有云，已填补</translation>
    </message>
  </context>
</TS>
